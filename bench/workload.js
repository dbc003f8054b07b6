// Workload W. A turn is a prompt of 200 bytes, two steps of 45 deltas of 12 bytes, and one tool call with a
// result of 2 KiB. The log is flushed before each request and before the tool runs.
import { RandomText } from "./random-text.js";

/** The texts of `count` turns, the same for a given seed. */
export function generateTurns(count, seed = 1) {
  const random = new RandomText(seed);
  const ascii = (text, length) =>
    text
      .replace(/[^\n -~]/g, "")
      .padEnd(length)
      .slice(0, length);
  const deltas = () => ascii(random.prose(560), 540).match(/.{12}/gs);
  return Array.from({ length: count }, (_, n) => ({
    user: ascii(random.prose(210), 200),
    steps: [deltas(), deltas()],
    callId: `call_${n}`,
    args: JSON.stringify({ path: `src/f${n}.ts`, pattern: ascii(random.prose(110), 110) }),
    result: ascii(random.code(2048), 2048),
  }));
}

export async function recordTurn(session, { user, steps, callId, args, result }) {
  const call = { callId, name: "grep", args: JSON.parse(args) };
  session.append({ type: "turn.started", data: {} });
  session.append({ type: "user.message", data: { content: user } });

  for (const [step, deltas] of steps.entries()) {
    await session.record({ type: "step.started", data: {} });
    for (const text of deltas) session.delta({ text });

    const said = { type: "text", text: deltas.join("") };
    const content = step === 0 ? [said, { type: "tool_use", ...call }] : [said];
    session.append({ type: "assistant.message", data: { content, model: "bench" } });
    if (step > 0) continue;

    await session.record({ type: "tool.call", data: call });
    session.append({ type: "tool.result", data: { callId, content: result } });
  }
  session.append({ type: "turn.ended", data: {} });
}
