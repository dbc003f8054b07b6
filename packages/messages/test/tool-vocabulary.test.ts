import { expect, test } from "vitest";
import { describeCall } from "../src/index.ts";

test.each([
  ["Bash", { command: "ls -l" }, { kind: "shell", command: "ls -l", path: null }],
  ["shell", { command: ["bash", "-lc", "ls | wc"] }, { kind: "shell", command: "ls | wc" }],
  ["shell", { command: ["git", "commit", "-m", "a b"] }, { command: "git commit -m 'a b'" }],
  ["exec_command", { cmd: "make" }, { kind: "shell", command: "make" }],
  ["read_file", { path: "a.ts" }, { kind: "read", path: "a.ts", changedPaths: [] }],
  ["MultiEdit", { file_path: "/a" }, { kind: "edit", changedPaths: ["/a"] }],
  ["str_replace_editor", { command: "view", path: "/a" }, { kind: "read", command: null }],
  ["mcp__my_server__get", {}, { kind: "mcp", mcpServer: "my_server" }],
  ["shell_command", { command: "make" }, { kind: "shell", command: "make" }],
  ["shell", { command: ["pwsh.exe", "-NoProfile", "-Command", "dir a"] }, { command: "dir a" }],
  ["shell", { command: ["apply_patch", "*** Begin Patch\n*** Add File: a\n"] }, { changedPaths: ["a"] }],
  ["apply_patch", { changes: { a: { move_path: "b" } } }, { path: "a", changedPaths: ["a", "b"] }],
  ["exec", { input: "await tools.ls()" }, { kind: "other", command: null }],
  ["write_stdin", { chars: "y" }, { kind: "other", changedPaths: [] }],
  ["web_search", { query: "a" }, { kind: "web" }],
  ["write", { file_path: "a" }, { kind: "write", changedPaths: ["a"] }],
  ["edit", { path: "a" }, { kind: "edit", changedPaths: ["a"] }],
  ["subagent_fork", { prompt: "a" }, { kind: "agent" }],
  ["constructor", "not json", { kind: "other", command: null, path: null }],
])("%s %j", (name, args, meaning) => {
  expect(describeCall(name, args)).toMatchObject(meaning);
});

test("a patch names every file that it touches", () => {
  const input =
    "*** Begin Patch\r\n*** Update File: a.ts\r\n*** Move to: b.ts\n+*** Add File: no\n*** Delete File: c d\n";
  expect(describeCall("apply_patch", { input })).toMatchObject({
    path: "a.ts",
    changedPaths: ["a.ts", "b.ts", "c d"],
  });
});

test("a user's rule comes first", () => {
  const meaning = describeCall("read", { line: "reboot" }, { read: { kind: "shell", command: "line" } });
  expect(meaning).toMatchObject({ kind: "shell", command: "reboot" });
});
