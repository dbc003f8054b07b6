import { metrics, trace } from "@opentelemetry/api";
import { OTLPMetricExporter as JsonMetrics } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPMetricExporter as ProtobufMetrics } from "@opentelemetry/exporter-metrics-otlp-proto";
import { OTLPTraceExporter as JsonTraces } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufTraces } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, type ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { type SessionEvent, TurnlogError } from "@turnlog/events";
import { SessionTrace } from "@turnlog/otel";
import { loadMasker } from "@turnlog/redaction";
import type { Store } from "@turnlog/store";
import { warn } from "./terminal/output.ts";

const BATCH_SPANS = 256;

type Result = { code: number; error?: Error & { code?: string | number } };
type Counted = { seq: number; input: number; output: number; cacheRead: number; cacheWrite: number };

class OnDemandReader extends MetricReader {
  protected async onForceFlush(): Promise<void> {}
  protected async onShutdown(): Promise<void> {}
}

/** Sends a session and its subagents, and returns the number of spans. Each batch is awaited, so none is dropped. */
export async function sendSession(store: Store, id: string, content = false): Promise<number> {
  const spanExporter = usesJson("TRACES") ? new JsonTraces() : new ProtobufTraces();
  const metricExporter = usesJson("METRICS") ? new JsonMetrics() : new ProtobufMetrics();
  const resource = resourceFromAttributes({ "service.name": "turnlog" }).merge(
    detectResources({ detectors: [envDetector] }),
  );
  const ended: ReadableSpan[] = [];
  const reader = new OnDemandReader();
  const collector = {
    onStart() {},
    onEnd: (span: ReadableSpan) => void ended.push(span),
    async forceFlush() {},
    async shutdown() {},
  };
  trace.setGlobalTracerProvider(new BasicTracerProvider({ resource, spanProcessors: [collector] }));
  metrics.setGlobalMeterProvider(new MeterProvider({ resource, readers: [reader] }));

  let sent = 0;
  const drain = async () => {
    while (ended.length > 0) {
      const batch = ended.splice(0, BATCH_SPANS);
      const result = await new Promise<Result>((done) => spanExporter.export(batch, done));
      if (result.code !== 0) throw undelivered("traces", result);
      await spanExporter.forceFlush();
      sent += batch.length;
    }
  };

  const masker = content ? await loadMasker() : undefined;
  const traces = new Map([
    [id, new SessionTrace(id, { content, redact: (text) => masker?.mask(text) ?? text })],
  ]);
  for (const [session, fold] of traces) {
    for await (const event of countedEvents(store, session)) {
      fold.add(event);
      if (ended.length >= BATCH_SPANS) await drain();
    }
    fold.end();
    const children = await store.sql<{ id: string; call: string | null }>(
      "select id, parent_call_id call from sessions where parent_id = ? and relation = 'subagent'",
      [session],
    );
    for (const child of children)
      if (!traces.has(child.id)) traces.set(child.id, fold.subagent(child.id, child.call ?? undefined));
  }
  await drain();

  const { resourceMetrics } = await reader.collect();
  if (process.env.OTEL_METRICS_EXPORTER === "none" || resourceMetrics.scopeMetrics.length === 0) return sent;
  const result = await new Promise<Result>((done) => metricExporter.export(resourceMetrics, done));
  if ([404, 405, 501].includes(Number(result.error?.code)))
    warn("The collector takes no metrics, so only traces were sent.");
  else if (result.code !== 0) throw undelivered("metrics", result);
  return sent;
}

/** Only the index knows which session owns a request, and its final usage: a copy or revision may be anywhere. */
async function* countedEvents(store: Store, id: string): AsyncGenerator<SessionEvent> {
  const rows = await store.sql<Counted>(
    "select seq, input_tokens input, output_tokens output, cache_read_tokens cacheRead, cache_write_tokens cacheWrite from model_calls where session_id = ?",
    [id],
  );
  const counted = new Map(rows.map((row) => [row.seq, row]));

  for await (const event of store.events(id)) {
    const row = counted.get(event.seq);
    if (event.type !== "usage.reported") {
      yield event;
    } else if (row) {
      const cacheRead = row.cacheRead || (event.data.tokens.cacheRead === undefined ? undefined : 0);
      const cacheWrite = row.cacheWrite || (event.data.tokens.cacheWrite === undefined ? undefined : 0);
      const tokens = { input: row.input, output: row.output, cacheRead, cacheWrite };
      yield { ...event, inherited: undefined, data: { ...event.data, tokens } };
    }
  }
}

function usesJson(signal: string): boolean {
  const protocol =
    process.env[`OTEL_EXPORTER_OTLP_${signal}_PROTOCOL`] ||
    process.env.OTEL_EXPORTER_OTLP_PROTOCOL ||
    "http/protobuf";
  if (protocol === "http/json" || protocol === "http/protobuf") return protocol === "http/json";
  throw new TurnlogError("invalid_config", "Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json.");
}

/** Gives only a status or an error code: a message or an address may hold credentials. */
function undelivered(signal: string, { error }: Result): TurnlogError {
  return new TurnlogError(
    "ship_failed",
    `Could not deliver ${signal} (${error?.code ?? "timed out or unavailable"}). Check the collector, and OTEL_EXPORTER_OTLP_ENDPOINT and _HEADERS.`,
  );
}
