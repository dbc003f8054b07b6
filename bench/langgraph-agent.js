import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { END, interrupt, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";

/** A scripted agent that calls one tool in each turn. The prompt "ask" makes it wait for approval. */
export function agent(checkpointer) {
  const usage_metadata = { input_tokens: 10, output_tokens: 2, total_tokens: 12 };

  function model({ messages }) {
    const last = messages.at(-1);
    if (last.type === "tool") return { messages: [new AIMessage({ content: "Done.", usage_metadata })] };
    const tool_calls = [{ id: `c${messages.length}`, name: "read", args: { path: last.content } }];
    return { messages: [new AIMessage({ content: "", tool_calls, usage_metadata })] };
  }

  function tools({ messages }) {
    const [{ id, args }] = messages.at(-1).tool_calls;
    const content = args.path === "ask" ? interrupt("May I?") : "text ".repeat(200);
    return { messages: [new ToolMessage({ content, tool_call_id: id })] };
  }

  return new StateGraph(MessagesAnnotation)
    .addNode("model", model)
    .addNode("tools", tools)
    .addEdge(START, "model")
    .addConditionalEdges("model", ({ messages }) => (messages.at(-1).tool_calls.length ? "tools" : END))
    .addEdge("tools", "model")
    .compile({ checkpointer });
}
