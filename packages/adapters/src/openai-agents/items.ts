import type { AgentInputItem } from "@openai/agents-core";
import { type Block, isRecord } from "@turnlog/events";
import type { EventInput } from "@turnlog/store";

/** An item less what its event's blocks hold: `slots[n]` is the path that block n fills. */
interface Shell {
  item: Record<string, unknown>;
  slots: string[][];
}

export interface ItemData {
  content: Block[];
  agentsItem?: Shell;
}

const PROSE_KEYS = new Set(["content", "rawContent", "output", "text", "refusal"]);

export function toEvent(item: AgentInputItem): EventInput {
  const shell: Shell = { item: JSON.parse(JSON.stringify(item)), slots: [] };
  const content: Block[] = [];
  const data = { content, agentsItem: shell };

  function lift(node: Record<string, unknown>, path: string[]): void {
    for (const [key, value] of Object.entries(node)) {
      if (!Array.isArray(node) && !PROSE_KEYS.has(key)) continue;
      if (typeof value === "string") {
        content.push({ type: item.type === "reasoning" ? "reasoning" : "text", text: value });
        shell.slots.push([...path, key]);
        node[key] = null;
      } else if (value && typeof value === "object") {
        lift(value as Record<string, unknown>, [...path, key]);
      }
    }
  }
  lift(shell.item, []);

  if (item.type === "function_call_result") {
    const result = { ...data, callId: item.callId };
    return { type: "tool.result", data: result };
  }
  if (item.type === "function_call") {
    const args = parseArguments(item.arguments);
    if (JSON.stringify(args) === item.arguments) {
      shell.item.arguments = null;
      shell.slots.push(["arguments"]);
    }
    content.push({ type: "tool_use", callId: item.callId, name: item.name, args });
  }
  if (!("role" in item) || item.role === "assistant") return { type: "assistant.message", data };
  return { type: "user.message", data: { ...data, origin: item.role === "user" ? "human" : "injected" } };
}

export function toItem(content: Block[], { item, slots }: Shell): AgentInputItem {
  const whole = structuredClone(item);
  for (const [index, path] of slots.entries()) {
    const block = content[index];
    const key = path.at(-1);
    let node = whole;
    for (const step of path.slice(0, -1)) {
      if (!Object.hasOwn(node, step)) return whole as AgentInputItem;
      node = node[step] as Record<string, unknown>;
    }
    if (!key || !block) continue;
    if (block.type === "tool_use") node[key] = JSON.stringify(block.args);
    else if ("text" in block) node[key] = block.text;
  }
  return whole as AgentInputItem;
}

function parseArguments(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : text;
  } catch {
    return text;
  }
}
