import { blocksOf, type Content } from "@turnlog/events";

/** Content as the conventions' message parts. Files, signatures and providers' own blocks stay behind. */
export function partsOf(content: Content): object[] {
  return blocksOf(content).flatMap((block): object[] => {
    switch (block.type) {
      case "text":
      case "reasoning":
        return [{ type: block.type, content: block.text }];
      case "tool_use":
        return [{ type: "tool_call", id: block.callId, name: block.name, arguments: block.args }];
      default:
        return [];
    }
  });
}
