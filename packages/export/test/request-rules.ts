// What the providers refuse, written from their rules and sharing no code with the exporters.
import assert from "node:assert/strict";

function checkText(value) {
  if (typeof value === "string") assert(value.isWellFormed(), "half a character");
  else if (value && typeof value === "object")
    for (const part of Object.entries(value).flat()) checkText(part);
}

function checkId(id, used) {
  assert.match(id, /^[a-zA-Z0-9_-]{1,40}$/);
  assert(!used.has(id), `${id} is used twice`);
  used.add(id);
  return id;
}

const checkNotBlank = (content) => {
  assert(content.length > 0, "empty content");
  for (const text of typeof content === "string"
    ? [content]
    : content.filter(({ type }) => type === "text").map(({ text }) => text)) {
    assert(text.trim(), "blank text");
  }
};

export function checkAnthropic(request) {
  checkText(request);
  const used = new Set();
  let awaited = [];

  for (const [at, { role, content }] of request.messages.entries()) {
    assert.equal(role, at % 2 === 0 ? "user" : "assistant");
    checkNotBlank(content);
    assert.deepEqual(
      content
        .slice(0, awaited.length)
        .map((block) => block.tool_use_id)
        .sort(),
      awaited.sort(),
    );

    const allowed =
      role === "user" ? ["text", "image", "document"] : ["text", "tool_use", "thinking", "redacted_thinking"];
    for (const block of content.slice(0, awaited.length)) checkNotBlank(block.content);
    for (const block of content.slice(awaited.length)) {
      assert(allowed.includes(block.type), `${block.type} from ${role}`);
      if (block.type === "thinking")
        assert(block.signature && block !== content.at(-1), "unsigned or final thinking");
      if (block.type === "tool_use")
        assert(/^[\w-]{1,64}$/.test(block.name) && block.input?.constructor === Object);
    }
    awaited = content.filter(({ type }) => type === "tool_use").map(({ id }) => checkId(id, used));
  }
  assert.deepEqual(awaited, []);
}

export function checkOpenAI(request) {
  checkText(request);
  const used = new Set();
  const awaited = new Set();

  for (const { role, content, tool_calls, tool_call_id } of request.messages) {
    if (role === "tool")
      assert(awaited.delete(tool_call_id) && typeof content === "string", "an orphan result");
    else assert.equal(awaited.size, 0, "a call without its result");
    if (!tool_calls || content !== null) checkNotBlank(content);

    assert.notEqual(tool_calls?.length, 0);
    for (const call of tool_calls ?? []) {
      awaited.add(checkId(call.id, used));
      assert.match(call.function.name, /^[\w-]{1,64}$/);
      checkText(JSON.parse(call.function.arguments));
    }
  }
  assert.equal(awaited.size, 0);
}
