// The thread of a BackgroundIndexer. It keeps the index caught up until it is told that no more will come.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { openStore } from "@turnlog/store";

const REST_MS = 50;

const store = await openStore({ dir: workerData });
for (let isLast = false; !isLast; await sleep(isLast ? 0 : REST_MS)) {
  isLast = !parentPort || receiveMessageOnPort(parentPort) !== undefined;
  await store.list({ limit: 1 });
}
await store.close();
