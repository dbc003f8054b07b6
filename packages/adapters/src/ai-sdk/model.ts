import { type Model, ReplyBuilder, type StreamPart } from "@turnlog/runtime/conversions";
import type { Session, Turn } from "@turnlog/store";

/** A model that makes the log durable before each request, and logs each reply. */
export function recordModel(session: Session, turn: Turn, model: Model): Model {
  const { provider, modelId } = model;

  function begin({ prompt }: Parameters<Model["doStream"]>[0]): Promise<{ requestId: string }> {
    const system = prompt.flatMap((message) => (message.role === "system" ? [message.content] : []));
    session.configure({ provider, model: modelId, system: system.join("\n") || undefined });
    return turn.step();
  }

  function end(requestId: string, reply: ReplyBuilder): void {
    const { content, stopReason, spend } = reply;
    const request = { requestId, model: reply.model ?? modelId };
    session.append({ type: "assistant.message", data: { ...request, content, stopReason } });
    if (spend) session.append({ type: "usage.reported", data: { ...request, ...spend } });
  }

  return {
    specificationVersion: "v3",
    provider,
    modelId,
    supportedUrls: model.supportedUrls,

    async doGenerate(options) {
      const { requestId } = await begin(options);
      const result = await model.doGenerate(options);
      const reply = new ReplyBuilder();
      reply.model = result.response?.modelId;
      for (const [index, part] of result.content.entries()) {
        if (part.type === "text" || part.type === "reasoning") {
          const { text: delta, providerMetadata } = part;
          reply.add({ type: `${part.type}-delta`, id: String(index), delta, providerMetadata });
        } else {
          reply.add(part);
        }
      }
      reply.add({ type: "finish", finishReason: result.finishReason, usage: result.usage });
      end(requestId, reply);
      return result;
    },

    async doStream(options) {
      const { requestId } = await begin(options);
      const result = await model.doStream(options);
      const reply = new ReplyBuilder();
      // Calls wait for the end of their reply, so that it is in the log before any tool runs.
      const held: StreamPart[] = [];
      const recorder = new TransformStream<StreamPart, StreamPart>({
        transform(part, output) {
          turn.signal.throwIfAborted();
          const delta = reply.add(part);
          if (delta) session.delta({ ...delta, requestId });
          if (part.type === "tool-call" && !part.providerExecuted) {
            held.push(part);
            return;
          }
          if (part.type === "finish") {
            end(requestId, reply);
            for (const call of held) output.enqueue(call);
          }
          output.enqueue(part);
        },
      });
      return { ...result, stream: result.stream.pipeThrough(recorder) };
    },
  };
}
