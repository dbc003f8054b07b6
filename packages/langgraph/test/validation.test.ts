import fs from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { openStore } from "@turnlog/store";
import * as vitest from "vitest";
import { TurnlogSaver } from "../src/index.ts";

Object.assign(globalThis, vitest);
const { validate } = await import("@langchain/langgraph-checkpoint-validation");
const stores = new Map();

validate({
  checkpointerName: "turnlog",
  async createCheckpointer() {
    const store = await openStore({ dir: fs.mkdtempSync(join(os.tmpdir(), "turnlog-")) });
    const saver = new TurnlogSaver(store);
    stores.set(saver, store);
    return saver;
  },
  async destroyCheckpointer(saver) {
    await stores.get(saver).close();
    fs.rmSync(stores.get(saver).dir, { recursive: true });
  },
});
