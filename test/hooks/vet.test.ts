import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { Refusal } from "../../src/errors.ts";
import { readVettedSettings } from "../../src/hooks/vetted.ts";
import { vetJob } from "../../src/operations/vet.ts";
import { command, copyExamples, guard, withHook } from "../support/hooks.ts";
import { projectFolder, testProject } from "../support/project.ts";

async function vet(hook) {
  const project = testProject(withHook(hook));
  const job = project.jobs.get("task");
  const report = await vetJob(project, job);
  return {
    ...report,
    ...report.hooks[0],
    root: project.root,
    read: () => readVettedSettings(project, job),
    project,
  };
}

const scripts = {
  "my hooks/a.sh": '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n',
  "my hooks/lib.sh": "node b.mjs\n",
  "b.mjs": 'import "./deep/c.mjs";\n',
  "deep/c.mjs": "",
  "list.txt": "",
  "hook.log": "",
};
const afterEdit = {
  event: "PostToolUse",
  handler: command('"$CLAUDE_PROJECT_DIR"/my\\ hooks/a.sh --list=list.txt >> hook.log'),
  files: scripts,
};
const PINNED = ["b.mjs", "deep/c.mjs", "hooks.json", "list.txt", "my hooks/a.sh", "my hooks/lib.sh"];

test("the file, what it names and what those name are pinned, but not where output goes", async () => {
  const { pinned, read, root } = await vet(afterEdit);
  expect(pinned).toEqual(PINNED);
  expect(read().files).toEqual(PINNED.map((name) => join(root, name)));
});

test.each(PINNED)("a change to %s, or its removal, refuses the run", async (name) => {
  const { read, root } = await vet(afterEdit);
  appendFileSync(join(root, name), " ");
  expect(read).toThrow(
    `${name} changed after hooks.json was vetted. Review it, then run \`runleash vet task\`.`,
  );
  rmSync(join(root, name));
  expect(read).toThrow(Refusal);
});

test("a file that was vetted for one job is still checked against another", async () => {
  const handler = { type: "mcp_tool", server: "log", tool: "add" };
  const { read, project } = await vet({
    event: "Stop",
    handler,
    job: { mcp: { log: { command: "x", tools: "add" } } },
  });
  expect(read().settings).toEqual({ hooks: { Stop: [{ hooks: [handler] }] } });
  expect(() => readVettedSettings(project, { ...project.jobs.get("task"), mcp: {} })).toThrow(
    /does not list/,
  );
});

const onGrep = (line, rest) => ({ handler: guard(line, rest), job: { tools: ["Grep"] } });

test.each([
  [onGrep("node missing.mjs"), /missing\.mjs cannot be pinned/],
  [onGrep("true && $HOME/guard"), /\$HOME\/guard cannot be pinned/],
  [onGrep("exit 1"), /only exit 2 blocks/],
  [onGrep("no-such-program"), /failed on "Grep password"/],
  [onGrep("sleep 300", { timeout: 0.2 }), /failed on/],
  [onGrep(`echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'`), /failed on/],
  [onGrep(`echo '{"decision": "approve"'`), /failed on/],
  [{ event: "Stop", handler: command("exit 2") }, /stop_hook_active/],
])("%j is not pinned", async (hook, message) => {
  const { findings, root, read } = await vet(hook);
  expect(findings).toEqual([
    { level: "error", line: expect.any(Number), message: expect.stringMatching(message) },
  ]);
  expect(existsSync(join(root, "runleash.lock"))).toBe(false);
  expect(read).toThrow("hooks.json has not been vetted");
});

test("a denial in JSON counts as a block, and a guard that blocks nothing gets a warning", async () => {
  const denial = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "no" };
  const denying = await vet(onGrep(`echo '${JSON.stringify({ hookSpecificOutput: denial })}'`));
  expect(denying.probes).toEqual([{ sample: "Grep password", outcome: "blocks", said: "no" }]);
  expect((await vet(onGrep("true"))).findings).toMatchObject([{ level: "warning" }]);
});

test("the examples stay vetted when copied to another project", () => {
  const jobs = { careful: { settings: "./hooks/protect.json" } };
  const project = loadProject(copyExamples(projectFolder({ jobs })), {});
  const filesOf = (name) => readVettedSettings(project, project.jobs.get(name)).files;
  expect(filesOf("careful")).toContain(join(project.root, "hooks/protect.mjs"));
  expect(filesOf("translations")).toContain(join(project.root, "hooks/format.mjs"));
});
