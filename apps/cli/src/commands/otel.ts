import type { Command } from "commander";
import { examples, SESSION_HELP } from "../options.ts";
import type { SendOptions } from "../otlp.ts";
import { note } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

const WHERE = `
It sends over OTLP/HTTP to OTEL_EXPORTER_OTLP_ENDPOINT, by default http://localhost:4318.
OTEL_EXPORTER_OTLP_HEADERS, _PROTOCOL and _TIMEOUT, and OTEL_SERVICE_NAME, apply as usual.`;

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .option("--content", "include prompts, replies, arguments and results, with secrets masked")
    .option("--logs", "also send a log record for each event")
    .addHelpText("after", WHERE)
    .addHelpText("after", examples("otel last", "otel last --content --logs"))
    .action((session: string, options: SendOptions) =>
      withStore(command, async (store) => {
        const id = await store.resolve(session);
        const { sendSession } = await import("../otlp.ts");
        const { spans, records } = await sendSession(store, id, options);

        note(`Spans sent: ${spans}.${options.logs ? ` Log records sent: ${records}.` : ""}`);
        if (spans === 0) note("The session has no turns, or only copies of another session's.");
      }),
    );
}
