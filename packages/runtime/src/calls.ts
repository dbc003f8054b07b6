import { type DataOf, messageOf, type ToolOutcome } from "@turnlog/events";
import type { PendingCall, Session, ToolResult, Turn } from "@turnlog/session";
import type { AgentDefinition, ToolCall } from "./definition.ts";
import { checkArguments, type Tool, toResult } from "./tool.ts";

/** A call that waits for a person, with the arguments that it would run with. */
export interface ApprovalRequest extends ToolCall {
  reason?: string;
}

/** A person's answer to an `ApprovalRequest`. */
export type Decision = Omit<DataOf<"tool.decision">, "by">;

/** Takes a turn's calls from request to result. */
export class CallRunner {
  readonly #agent: AgentDefinition;
  readonly #session: Session;
  readonly #turn: Turn;
  readonly #reasons = new Map<string, string | undefined>();

  constructor(agent: AgentDefinition, session: Session, turn: Turn) {
    this.#agent = agent;
    this.#session = session;
    this.#turn = turn;
  }

  decideAsUser({ callId, decision, reason }: Decision): void {
    this.#decide({ callId, decision, reason, by: "user" });
    this.#reasons.set(callId, reason);
  }

  /** In order, since a call may rely on those before it. So it stops at the first that needs an approval. */
  async runPending(): Promise<ApprovalRequest | undefined> {
    for (const pending of this.#session.pendingCalls) {
      this.#turn.signal.throwIfAborted();
      const request = await this.#settle(pending);
      if (request) return request;
    }
    this.#reasons.clear();
    return undefined;
  }

  async #settle({
    callId,
    name,
    args,
    started,
    decision,
  }: PendingCall): Promise<ApprovalRequest | undefined> {
    const { tools = {}, beforeTool, permission } = this.#agent;
    const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
    if (started) return this.#answer(callId, "unknown", "This call started, but its result was lost.");
    if (decision === "denied") return this.#refuse(callId, this.#reasons.get(callId));
    if (!tool) return this.#answer(callId, "error", `There is no tool named ${JSON.stringify(name)}.`);

    let checked = await checkArguments(tool, args);
    if ("args" in checked && beforeTool) {
      const change = await beforeTool({ callId, name, args: args as ToolCall["args"] });
      if (change?.deny !== undefined) return this.#deny(callId, "hook", change.deny);
      if (change?.args) checked = await checkArguments(tool, change.args);
    }
    if ("problem" in checked) return this.#answer(callId, "error", `Invalid arguments. ${checked.problem}`);

    const call = { callId, name, args: checked.args as ToolCall["args"] };
    if (permission) {
      const { decision: verdict, reason } = await permission({ name, args: call.args });
      if (verdict === "ask" && decision !== "allowed") return { ...call, reason };
      // Whatever is not a clear yes is a no.
      if (verdict !== "allow" && verdict !== "ask") return this.#deny(callId, "policy", reason);
      if (verdict === "allow") this.#decide({ callId, decision: "allowed", by: "policy", reason });
    }

    await this.#turn.tool(call, (signal) => this.#execute(tool, call, signal));
    return undefined;
  }

  async #execute(tool: Tool, call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    let result: ToolResult;
    try {
      result = toResult(
        await tool.execute(call.args, { callId: call.callId, signal, session: this.#session }),
      );
    } catch (error) {
      signal.throwIfAborted();
      result = { outcome: "error", content: messageOf(error) };
    }
    return (await this.#agent.afterTool?.(call, { outcome: "ok", ...result })) ?? result;
  }

  #deny(callId: string, by: "hook" | "policy", reason: string | undefined): undefined {
    this.#decide({ callId, decision: "denied", by, reason });
    return this.#refuse(callId, reason);
  }

  #refuse(callId: string, reason: string | undefined): undefined {
    return this.#answer(
      callId,
      "denied",
      reason ? `This call was denied: ${reason}` : "This call was denied.",
    );
  }

  #decide(data: DataOf<"tool.decision">): void {
    this.#session.append({ type: "tool.decision", data });
  }

  #answer(callId: string, outcome: ToolOutcome, content: string): undefined {
    this.#session.append({ type: "tool.result", data: { callId, outcome, content } });
  }
}
