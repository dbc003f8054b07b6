import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sendSession } from "../../../apps/cli/src/otlp.ts";
import { openStore } from "../../store/src/index.ts";

test("delivers nested spans with revised usage once, and reports a refusal", async () => {
  const spans = [];
  let status = 200;
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    spans.push(...(body.resourceSpans?.[0].scopeSpans[0].spans ?? []));
    response.writeHead(body.resourceSpans ? status : 404).end("{}");
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json");
  const dir = fs.mkdtempSync(join(tmpdir(), "otel-"));
  const store = await openStore({ dir });
  onTestFinished(async () => {
    server.close();
    await store.close();
    fs.rmSync(dir, { recursive: true });
  });

  const session = await store.create();
  session.append({ type: "user.message", data: { content: "Go" } });
  for (const output of [1, 7])
    session.append({
      type: "usage.reported",
      data: { requestId: "r", tokens: { input: 2, output, cacheRead: 3 } },
    });
  session.append({ type: "tool.call", data: { callId: "c", name: "task" } });
  const child = await session.subagent("c");
  child.append({ type: "user.message", data: { content: "Look" } });
  await child.close();
  await session.close();

  expect(await sendSession(store, session.id)).toBe(4);
  const [chat, tool, turn, subagent] = spans;
  const usage = chat.attributes.filter(({ key }) => key.includes("usage"));
  expect(usage.map(({ value }) => Number(value.intValue))).toEqual([5, 7, 3]);
  expect([chat, tool, subagent].map((span) => span.parentSpanId)).toEqual([
    turn.spanId,
    turn.spanId,
    tool.spanId,
  ]);

  status = 401;
  (await import("@opentelemetry/api")).trace.disable();
  await expect(sendSession(store, session.id)).rejects.toThrow("traces (401)");
});
