import type { Attributes, Context, HrTime, MeterProvider, TracerProvider } from "@opentelemetry/api";

export interface TraceOptions {
  /** Adds prompts, replies, the system prompt, and tools' definitions, arguments and results. */
  content?: boolean;
  /** Applied to each string of content before it leaves. */
  redact?(text: string): string;
  /** Is given a record for each event. A `Logger` of `@opentelemetry/api-logs` fits. */
  logger?: { emit(record: EventRecord): void };
  /** By default, the global one. */
  tracerProvider?: TracerProvider;
  /** By default, the global one. */
  meterProvider?: MeterProvider;
}

interface EventRecord {
  eventName: string;
  timestamp: HrTime;
  severityNumber: number;
  attributes: Attributes;
  context: Context;
  body?: string;
}
