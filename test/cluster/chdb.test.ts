import { afterAll, beforeAll, vi } from "vitest";
import { sharedScratch } from "../support/scratch.ts";
import { loadChdb } from "./chdb.js";
import { testPromises } from "./promises.ts";

const engine = vi.hoisted(() => ({ connect: undefined }));
const path = sharedScratch();
/** Keeps the engine open between clients. */
let held: ReturnType<typeof engine.connect>;

// The client is the real one. Its requests go to the engine in this process, and not to the address.
vi.mock("@clickhouse/client", async (importOriginal) => {
  const original = await importOriginal();
  return {
    ...original,
    createClient: (config) => original.createClient({ ...config, connection: engine.connect() }),
  };
});

beforeAll(() => {
  const { createChdbConnection } = loadChdb();
  held = createChdbConnection({ path });

  engine.connect = () => {
    const connection = createChdbConnection({ path });
    const query = connection.query.bind(connection);
    // Over HTTP, the database travels beside the settings.
    connection.query = async ({ clickhouse_settings: { database, ...clickhouse_settings }, ...request }) => {
      if (database) await connection.command({ query: `USE ${database}` });
      return query({ ...request, clickhouse_settings });
    };
    return connection;
  };
});

afterAll(() => held?.close());

testPromises(
  () => ({ clickhouse: "http://127.0.0.1:1" }),
  async (database, rows) => {
    const { stream } = await held.query({ query: `SELECT count() FROM ${database}.${rows} FORMAT CSV` });
    return Number(Buffer.concat(await stream.toArray()));
  },
);
