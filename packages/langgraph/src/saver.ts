import { isDeepStrictEqual } from "node:util";
import type { RunnableConfig } from "@langchain/core/runnables";
import {
  BaseCheckpointSaver,
  type ChannelVersions,
  type Checkpoint,
  type CheckpointListOptions,
  type CheckpointMetadata,
  type CheckpointPendingWrite,
  type CheckpointTuple,
  getCheckpointId,
  maxChannelVersion,
  type PendingWrite,
  TASKS,
  WRITES_IDX_MAP,
} from "@langchain/langgraph-checkpoint";
import { TurnlogError } from "@turnlog/events";
import type { Store } from "@turnlog/store";
import type { Codec } from "./codec.ts";
import { keyOf, positionsIn, type Saved, type Value, type Write } from "./thread.ts";
import { Threads } from "./threads.ts";

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

function required(config: RunnableConfig, name: string): string {
  const value = config.configurable?.[name];
  if (value == null)
    throw new TurnlogError("invalid_argument", `Give a ${name} in the config's "configurable".`);
  return String(value);
}

function configOf(thread_id: string, checkpoint_ns: string, checkpoint_id: string): RunnableConfig {
  return { configurable: { thread_id, checkpoint_ns, checkpoint_id } };
}

function writesOf(codec: Codec, ns: string, id: string): Promise<CheckpointPendingWrite[]> {
  const writes = [...(codec.thread.writes.get(keyOf(ns, id))?.values() ?? [])];
  writes.sort((a, b) => compare(a.path, b.path) || compare(a.task, b.task) || a.index - b.index);
  return Promise.all(
    writes.map(
      async ({ task, channel, value }): Promise<CheckpointPendingWrite> => [
        task,
        channel,
        await codec.decode(value),
      ],
    ),
  );
}

/** Keeps each LangGraph thread as a session, with each message stored once. */
export class TurnlogSaver extends BaseCheckpointSaver {
  readonly #threads: Threads;

  constructor(store: Store) {
    super();
    this.#threads = new Threads(store, this.serde);
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    const { thread_id: threadId, checkpoint_ns: ns = "" } = config.configurable ?? {};
    if (threadId === undefined) return undefined;
    const codec = await this.#threads.read(String(threadId));
    const id = getCheckpointId(config);
    const saved = id ? codec.thread.checkpoints.get(keyOf(ns, id)) : codec.thread.latest.get(ns);
    return saved && this.#tuple(threadId, codec, saved);
  }

  async *list(config: RunnableConfig, options: CheckpointListOptions = {}): AsyncGenerator<CheckpointTuple> {
    const { thread_id: only, checkpoint_ns: ns, checkpoint_id: id } = config.configurable ?? {};
    const before = options.before?.configurable?.checkpoint_id;
    const filter = Object.entries(options.filter ?? {}).filter(([, value]) => value !== undefined);
    let left = options.limit ?? Infinity;

    for (const threadId of only === undefined ? this.#threads.ids() : [only]) {
      const codec = await this.#threads.read(String(threadId));
      for (const saved of [...codec.thread.checkpoints.values()].sort((a, b) => compare(b.id, a.id))) {
        if (
          (ns !== undefined && saved.ns !== ns) ||
          (id && saved.id !== id) ||
          (before && saved.id >= before)
        )
          continue;
        const metadata = (await codec.decode(saved.metadata)) as Record<string, unknown>;
        if (!filter.every(([key, value]) => isDeepStrictEqual(metadata[key], value))) continue;
        if (left-- <= 0) return;
        yield await this.#tuple(threadId, codec, saved);
      }
    }
  }

  async put(
    config: RunnableConfig,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
    newVersions: ChannelVersions,
  ): Promise<RunnableConfig> {
    const threadId = required(config, "thread_id");
    const { checkpoint_ns: ns = "", checkpoint_id: parent } = config.configurable ?? {};
    const { channel_values: channels, ...rest } = checkpoint;

    await this.#threads.write(threadId, async (codec, session) => {
      const values: Record<string, Value> = {};
      const unchanged: string[] = [];
      for (const [channel, value] of Object.entries(channels)) {
        if (channel in newVersions) values[channel] = await codec.encode(value, session);
        else unchanged.push(channel);
      }

      const before = positionsIn(codec.thread.latest.get(ns)?.values.messages);
      const now = positionsIn(values.messages);
      const seqOf = (position: number): number => codec.thread.message(position).seq;
      if (ns === "" && values.messages && before.some((position, at) => position !== now[at])) {
        const items = now.map((position) => ({ from: seqOf(position), to: seqOf(position) }));
        session.append({ type: "context.set", data: { reason: "branch", items } });
      }

      const encoded = {
        checkpoint: await codec.encode(rest, session),
        metadata: await codec.encode(metadata, session),
      };
      session.append({
        type: "x.langgraph.checkpoint",
        data: { ns, id: checkpoint.id, parent, ...encoded, values, unchanged },
      });
    });
    return configOf(threadId, ns, checkpoint.id);
  }

  async putWrites(config: RunnableConfig, pending: PendingWrite[], task: string, path = ""): Promise<void> {
    const id = required(config, "checkpoint_id");
    const ns = config.configurable?.checkpoint_ns ?? "";

    await this.#threads.write(required(config, "thread_id"), async (codec, session) => {
      const writes: Write[] = [];
      for (const [at, [channel, value]] of pending.entries())
        writes.push({
          task,
          path,
          index: WRITES_IDX_MAP[channel] ?? at,
          channel,
          value: await codec.encode(value, session),
        });
      session.append({ type: "x.langgraph.writes", data: { ns, id, writes } });
    });
  }

  deleteThread(threadId: string): Promise<void> {
    return this.#threads.delete(String(threadId));
  }

  async #tuple(threadId: string, codec: Codec, saved: Saved): Promise<CheckpointTuple> {
    const { ns, id, parent } = saved;
    const checkpoint = (await codec.decode(saved.checkpoint)) as Checkpoint;
    checkpoint.channel_values = (await codec.decode({ fields: saved.values })) as Record<string, unknown>;

    // Before version 4, sends were kept among the parent's writes.
    if (checkpoint.v < 4 && parent) {
      const sends = (await writesOf(codec, ns, parent)).filter(([, channel]) => channel === TASKS);
      const versions = Object.values(checkpoint.channel_versions);
      checkpoint.channel_values[TASKS] = sends.map(([, , value]) => value);
      checkpoint.channel_versions[TASKS] = versions.length
        ? maxChannelVersion(...versions)
        : this.getNextVersion(undefined);
    }

    return {
      config: configOf(threadId, ns, id),
      checkpoint,
      metadata: (await codec.decode(saved.metadata)) as CheckpointMetadata,
      pendingWrites: await writesOf(codec, ns, id),
      ...(parent && { parentConfig: configOf(threadId, ns, parent) }),
    };
  }
}
