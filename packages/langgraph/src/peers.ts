import { hasCode, TurnlogError } from "@turnlog/events";

async function load<Module>(name: string, loading: Promise<Module>): Promise<Module> {
  try {
    return await loading;
  } catch (cause) {
    if (!hasCode(cause, "ERR_MODULE_NOT_FOUND")) throw cause;
    const message = `This needs the package "${name}". Run: npm install ${name}`;
    throw new TurnlogError("peer_missing", message, { cause });
  }
}

export const langchain: typeof import("@langchain/core/messages") = await load(
  "@langchain/core",
  import("@langchain/core/messages"),
);

export const langgraph: typeof import("@langchain/langgraph-checkpoint") = await load(
  "@langchain/langgraph-checkpoint",
  import("@langchain/langgraph-checkpoint"),
);
