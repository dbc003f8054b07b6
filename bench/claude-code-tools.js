/** Each makes a call's `input`, its result's `content`, and the `detail` in which Claude Code repeats the result. */
const TOOLS = {
  Bash(random) {
    const command = `${random.pick(["npm test --", "git diff", "ls -la", "make"])} ${random.word()}`;
    const stdout = random.prose(random.size(300, 1.4));
    const detail = { stdout, stderr: "", interrupted: false, isImage: false };
    return { input: { command, description: random.prose(20) }, content: stdout, detail };
  },

  Read(random, path) {
    const content = random.code(random.size(2500, 1.1));
    const numbered = content.split("\n").map((line, index) => `${String(index + 1).padStart(6)}→${line}`);
    const detail = { type: "text", file: { filePath: path, content, numLines: numbered.length } };
    return { input: { file_path: path }, content: numbered.join("\n"), detail };
  },

  Edit(random, path) {
    const [oldString, newString] = random.many(2, () => random.code(random.size(250)));
    const originalFile = oldString + random.code(random.size(7000));
    return {
      input: { file_path: path, old_string: oldString, new_string: newString },
      content: `Updated ${path}:\n${newString}${random.code(500)}`,
      detail: { filePath: path, oldString, newString, originalFile },
    };
  },

  Write(random, path) {
    const content = random.code(random.size(2500));
    const detail = { type: "create", filePath: path, content };
    return { input: { file_path: path, content }, content: `Created ${path}`, detail };
  },

  Grep(random, path) {
    const content = random.code(random.size(500, 1.3));
    return { input: { pattern: random.word(), path }, content, detail: { mode: "content", content } };
  },

  TodoWrite(random) {
    const todo = () => ({ content: random.prose(30), status: random.pick(["pending", "completed"]) });
    const todos = random.many(random.between(2, 8), todo);
    return { input: { todos }, content: "The list is saved.", detail: { oldTodos: todos, newTodos: todos } };
  },

  mcp__docs__lookup(random) {
    const content = [{ type: "text", text: random.prose(random.size(2000)) }];
    return { input: { query: random.prose(20) }, content, detail: content };
  },
};

/** Per hundred calls, as in real logs. */
const MIX = { Bash: 29, Read: 20, Edit: 21, Write: 3, Grep: 8, TodoWrite: 15, mcp__docs__lookup: 4 };
const NAMES = Object.entries(MIX).flatMap(([name, share]) => Array(share).fill(name));

export function randomToolCall(random, cwd) {
  const name = random.pick(NAMES);
  return { name, ...TOOLS[name](random, `${cwd}/src/${random.word()}.ts`) };
}
