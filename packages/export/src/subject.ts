import { damageError, type LogReader } from "@turnlog/log";
import { readTranscript, type TranscriptEntry } from "@turnlog/messages";

export interface ExportSubject {
  log: LogReader;
  title: string | null;
}

export interface ExportOptions {
  /** Whether to include the model's reasoning. Defaults to true. */
  reasoning?: boolean;
  /** Whether to include what tools returned. Defaults to true. */
  toolOutput?: boolean;
  /** The last seq to export. */
  at?: number;
  /** Told of damage. The export goes on past it. */
  onWarning?(message: string): void;
}

export type ExportWriter = (subject: ExportSubject, options: ExportOptions) => Iterable<string | Uint8Array>;

/** The transcript, with a warning for each place where the log itself is damaged. */
export function* transcriptOf(log: LogReader, options: ExportOptions): Generator<TranscriptEntry> {
  for (const entry of readTranscript(log, { to: options.at })) {
    if (entry.kind === "damage") {
      const [stored] = log.between(entry.seq, entry.seq);
      if (stored?.type === "damage") options.onWarning?.(damageError(log.paths.id, stored).message);
    }
    yield entry;
  }
}

/** What a document says about its session, as labels and values. */
export function factsOf({ header, paths }: LogReader): [string, string][] {
  const { parent, agent, source, cwd } = header?.data ?? {};
  const facts: [string, string | undefined][] = [
    ["Session", paths.id],
    ["Started", header && utcTime(header.time)],
    ["Agent", agent ?? source],
    ["Folder", cwd],
    [parent?.relation === "fork" ? "Fork of" : "Subagent of", parent?.session],
  ];
  return facts.flatMap(([label, value]) => (value ? [[label, value]] : []));
}

export function utcTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}
