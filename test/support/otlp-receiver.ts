import { once } from "node:events";
import { createServer } from "node:http";
import protobuf from "protobufjs";
import { onTestFinished } from "vitest";

/** The fields of OTLP that tests look at, by their numbers in opentelemetry-proto. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Value { oneof v { string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4; List arrayValue = 5; } }
  message List { repeated Value values = 1; }
  message Pair { string key = 1; Value value = 2; }
  message Resource { repeated Pair attributes = 1; }

  message traces { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Status { int32 code = 3; }
  message Span {
    bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5; int32 kind = 6;
    fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8; repeated Pair attributes = 9; Status status = 15;
  }

  message metrics { repeated ResourceMetrics resourceMetrics = 1; }
  message ResourceMetrics { repeated ScopeMetrics scopeMetrics = 2; }
  message ScopeMetrics { repeated Metric metrics = 2; }
  message Metric { string name = 1; string unit = 3; Histogram histogram = 9; }
  message Histogram { repeated Point dataPoints = 1; }
  message Point { fixed64 count = 4; double sum = 5; repeated double explicitBounds = 7; repeated Pair attributes = 9; }

  message logs { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { repeated ScopeLogs scopeLogs = 2; }
  message ScopeLogs { repeated Record logRecords = 2; }
  message Record { fixed64 timeUnixNano = 1; Value body = 5; repeated Pair attributes = 6; bytes spanId = 10; string eventName = 12; }
`);

/** An OTLP/HTTP collector on loopback, for the running test. `answer` gives a status and a body, or stays silent. */
export async function startReceiver(answer = (_signal) => ({ status: 200 })) {
  const received = { spans: [], points: [], records: [], requests: [] };
  const server = createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray());
    const signal = request.url.split("/").at(-1);
    const isJson = request.headers["content-type"] === "application/json";
    const type = root.lookupType(signal);
    const message = isJson
      ? JSON.parse(bytes)
      : type.toObject(type.decode(bytes), { longs: String, bytes: String });

    received.requests.push({ signal, headers: request.headers, text: bytes.toString() });
    collect(received, message);
    const reply = answer(signal);
    if (reply) response.writeHead(reply.status).end(reply.body ?? (isJson ? "{}" : ""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return {
    ...received,
    close,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}` },
  };
}

function collect(
  { spans, points, records },
  { resourceSpans = [], resourceMetrics = [], resourceLogs = [] },
) {
  for (const { resource, scopeSpans } of resourceSpans) {
    for (const span of scopeSpans.flatMap((scope) => scope.spans)) {
      const times = { start: milliseconds(span.startTimeUnixNano), end: milliseconds(span.endTimeUnixNano) };
      spans.push({ ...span, ...times, attributes: attributesOf(span), resource: attributesOf(resource) });
    }
  }
  for (const { name, unit, histogram } of resourceMetrics
    .flatMap((r) => r.scopeMetrics)
    .flatMap((s) => s.metrics)) {
    for (const point of histogram.dataPoints) {
      points.push({
        sum: 0,
        ...point,
        name,
        unit,
        count: Number(point.count),
        attributes: attributesOf(point),
      });
    }
  }
  for (const record of resourceLogs.flatMap((r) => r.scopeLogs).flatMap((s) => s.logRecords)) {
    const time = milliseconds(record.timeUnixNano);
    records.push({ ...record, time, body: record.body?.stringValue, attributes: attributesOf(record) });
  }
}

function attributesOf({ attributes = [] }) {
  return Object.fromEntries(attributes.map(({ key, value }) => [key, plain(value)]));
}

function plain({ stringValue, boolValue, intValue, doubleValue, arrayValue }) {
  return arrayValue?.values.map(plain) ?? stringValue ?? boolValue ?? doubleValue ?? Number(intValue);
}

function milliseconds(nanoseconds = 0) {
  return Number(BigInt(nanoseconds) / 1000n) / 1000;
}
