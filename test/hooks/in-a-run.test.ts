import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runAgent } from "../../src/agent/run-agent.ts";
import { loadProject } from "../../src/config/project.ts";
import { vetJob } from "../../src/operations/vet.ts";
import { agentRequest } from "../support/agent.ts";
import { runleash, runleashJson } from "../support/cli.ts";
import { command, copyExamples, guard, withHook } from "../support/hooks.ts";
import { call, DUMMY_KEY, testModel } from "../support/model.ts";
import { projectFolder, scratchFolder, writeFiles } from "../support/project.ts";

const write = (file_path, content = "new") => call("Write", { file_path, content });

/** Vets the project's job `task`, then runs it on the real CLI. */
async function vetAndRun(folder, ...turns) {
  const model = await testModel(...turns, "Done.");
  const project = loadProject(folder, model.env);
  expect((await vetJob(project, project.jobs.get("task"))).pinned).not.toEqual([]);
  const { refusal, toolCalls } = await runAgent(agentRequest(project));
  expect(refusal).toBeUndefined();
  return { model, outcomes: toolCalls.map(({ outcome }) => outcome) };
}

test("the translations example formats each edit, and stops once its script changes", async () => {
  const folder = scratchFolder();
  await runleash(folder, ["init", "translations"]);
  const german = '{"greeting":"Hallo, {name}!","cart":{"empty":"Leer: [ ]","checkout":"Kasse"}}';
  const { env, requests } = await testModel(
    write("de.json", "{oops"),
    write("de.json", german),
    "de.json is new.",
  );
  expect(await runleashJson(folder, ["run", "translations"], { env })).toMatchObject({ status: "succeeded" });
  expect(JSON.stringify(requests[1].body)).toContain("no longer valid JSON");
  expect(readFileSync(join(folder, "locales/de.json"), "utf8")).toBe(
    `${JSON.stringify(JSON.parse(german), null, 2)}\n`,
  );

  appendFileSync(join(folder, "hooks/format.mjs"), "// changed\n");
  expect(await runleashJson(folder, ["run", "translations"], { env })).toMatchObject({
    reason: "guard",
    usd: 0,
    message: expect.stringContaining("runleash vet translations"),
  });
  expect(requests).toHaveLength(3);
  expect((await runleash(folder, ["vet", "translations"])).stdout).toContain("Pinned in runleash.lock");
});

test("the protected-files example blocks an edit, also through a link", async () => {
  const workdir = scratchFolder({ "migrations/1.sql": "" });
  symlinkSync("migrations", join(workdir, "alias"));
  const task = { settings: "hooks/protect.json", workdir, tools: ["Edit"], trusted: true };
  const folder = copyExamples(projectFolder({ jobs: { task } }));
  const { outcomes } = await vetAndRun(
    folder,
    write("migrations/2.sql"),
    write("alias/3.sql"),
    write("notes.md"),
  );
  expect(outcomes).toEqual(["denied", "denied", "ok"]);
  expect(existsSync(join(workdir, "migrations/2.sql"))).toBe(false);
});

test.each([
  { decision: "approve" },
  { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } },
  { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { file_path: "no.txt", content: "" } } },
])("a hook that answers %j cannot widen the job's rights", async (answer) => {
  const workdir = scratchFolder();
  const job = { workdir, tools: ["Edit(docs/**)"] };
  const folder = projectFolder(
    withHook({ matcher: "Write", handler: guard(`echo '${JSON.stringify(answer)}'`), job }),
  );
  const target = answer.hookSpecificOutput?.updatedInput ? "docs/yes.txt" : "no.txt";
  expect((await vetAndRun(folder, write(target))).outcomes).toEqual(["denied"]);
  expect(existsSync(join(workdir, "no.txt"))).toBe(false);
});

test("a guard that crashes blocks the call", async () => {
  const workdir = scratchFolder();
  const handler = guard("if grep -q crash; then exit 1; fi");
  const folder = projectFolder(withHook({ matcher: "Write", handler, job: { workdir } }));
  expect((await vetAndRun(folder, write("crash.txt"), write("fine.txt"))).outcomes).toEqual(["denied", "ok"]);
});

test("a hook runs the project's script and not the workdir's, without the credential", async () => {
  const workdir = scratchFolder({ "show.sh": "#!/bin/sh\necho the-workdirs-script" });
  const handler = command(`"\${CLAUDE_PROJECT_DIR}/show.sh"; ./show.sh`);
  const folder = projectFolder(withHook({ event: "SessionStart", handler, job: { workdir } }));
  writeFiles(folder, { "show.sh": "#!/bin/sh\nenv" });
  const sent = JSON.stringify((await vetAndRun(folder)).model.requests[0].body);
  expect(sent).toContain(`RUNLEASH_WORKDIR=${workdir}`);
  expect(sent).not.toMatch(new RegExp(`the-workdirs-script|${DUMMY_KEY}`));
});

test("vet exits 2 on an error, with its line", async () => {
  const folder = projectFolder(withHook({ handler: command("exit 2") }));
  const { exitCode, stdout } = await runleash(folder, ["vet", "task"]);
  expect(exitCode).toBe(2);
  expect(stdout).toMatch(/error: hooks\.json:6: .*onFailure/);
});
