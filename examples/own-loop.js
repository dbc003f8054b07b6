// A loop of your own. The session holds the messages, and makes them durable before each request and tool.
import { openStore } from "turnlog";

/** Stands in for your model client. */
async function askModel(messages) {
  const last = messages.at(-1);
  const content =
    last.role === "tool"
      ? [{ type: "text", text: `The sum is ${last.content}.` }]
      : [{ type: "tool_use", callId: "call_1", name: "add", args: { a: 19, b: 23 } }];
  return { content, tokens: { input: 20 * messages.length, output: 8 } };
}

const store = await openStore();
const session = await store.create({ agent: "own-loop" });
session.configure({ model: "scripted", system: "You add numbers.", stepLimit: 10 });

const { value } = await session.run("What is 19 + 23?", async (turn) => {
  for (;;) {
    const { requestId, messages } = await turn.step();
    const { content, tokens } = await askModel(messages, turn.signal);
    session.append({ type: "assistant.message", data: { requestId, content } });
    session.append({ type: "usage.reported", data: { requestId, tokens } });

    const calls = session.pendingCalls;
    if (calls.length === 0) return content[0].text;
    for (const call of calls) await turn.tool(call, () => String(call.args.a + call.args.b));
  }
});

console.log(value);
console.log(`See it again: turnlog replay ${session.id}`);
await store.close();
