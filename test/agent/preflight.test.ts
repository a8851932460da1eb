// The real CLI, behind a wrapper that spoils what it is given as a wrong `claude` or a policy might.
import { symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundledClaude, findClaude } from "../../src/agent/binary.ts";
import { eventFault } from "../../src/agent/event-faults.ts";
import { guardFault } from "../../src/agent/guard-faults.ts";
import { checkAgent } from "../../src/agent/run-agent.ts";
import { agentRequest, runJob } from "../support/agent.ts";
import { never, testModel } from "../support/model.ts";
import { testProject } from "../support/project.ts";

function spoiled({ settings = "", flags = "" }) {
  const edit = settings && `sed -i '${settings}' "$TMPDIR/../settings.json"`;
  return {
    settings: { claude: "./claude" },
    files: { claude: `#!/bin/sh\n${edit}\nexec ${bundledClaude()} "$@" ${flags}\n` },
  };
}

const hook = '"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}';

test.each([
  [
    "a value of the wrong type",
    { settings: 's/"disableAllHooks":true/"disableAllHooks":5/' },
    /dropped them all.*disableAllHooks/,
  ],
  ["a syntax error", { settings: "s/}$//" }, /error in its settings/],
  [
    "a number in the place of a deny rule",
    { settings: 's/"Bash(rm -r\\*)"/5/' },
    /Bash\(rm -r\*\) is not in force/,
  ],
  ["another permission mode", { flags: "--permission-mode acceptEdits" }, /mode acceptEdits/],
  ["a wider allow rule", { flags: "--allowedTools Write" }, /also allows Write/],
  [
    "a hook that is not vetted",
    { settings: `s/"disableAllHooks":true/${hook}/` },
    /0 vetted hook.*will run 1/,
  ],
])("%s ends the run before any request", async (_, how, message) => {
  const { outcome, model, evidence } = await runJob({ job: { tools: "Edit(docs/**)" }, ...spoiled(how) });
  expect(outcome).toMatchObject({ reason: "guard", message: expect.stringMatching(message) });
  expect(model.requests).toEqual([]);
  expect(evidence).toMatchObject({ prompted: false, usd: 0 });
});

test("a tool that the job does not list ends the run at the init event", async () => {
  const { outcome } = await runJob({ ...spoiled({ flags: "--tools Read,Grep,Glob,Agent" }), turns: [never] });
  expect(outcome).toMatchObject({ reason: "guard", message: expect.stringMatching(/offered (Agent|Task),/) });
});

test("Bash fails closed where the sandbox cannot start", async () => {
  const claude = `#!/bin/sh\nPATH=/nowhere exec ${bundledClaude()} "$@"\n`;
  const { outcome, model } = await runJob({
    job: { tools: "Bash" },
    settings: { claude: "./claude" },
    files: { claude },
  });
  expect(outcome).toMatchObject({
    reason: "guard",
    message: expect.stringContaining("install bubblewrap and socat"),
  });
  expect(model.requests).toEqual([]);
});

test.each([
  [
    "hooks that are not vetted",
    { job: { settings: "h.json" }, files: { "h.json": `{${hook}}` } },
    /runleash vet task/,
  ],
  ["a workdir that holds other runs' folders", { job: { workdir: ".." } }, /every other run's inputs/],
  [
    "a folder that the sandbox would misread",
    { job: { workdir: "a[1]", tools: "Bash" } },
    /Rename the folder/,
  ],
])("%s: refused before the CLI starts", async (_, options, message) => {
  const { outcome } = await runJob(options);
  expect(outcome).toMatchObject({ reason: "guard", message: expect.stringMatching(message) });
});

test("a check says what is in force and who would pay, and calls no model", async () => {
  const model = await testModel("Never.");
  const { guard, refusal } = await checkAgent(
    agentRequest(testProject({ jobs: { task: {} }, env: model.env })),
  );
  expect(refusal).toBeUndefined();
  expect(guard).toMatchObject({
    tools: ["Read", "Grep", "Glob"],
    hooks: [],
    credential: "the API key in ANTHROPIC_API_KEY",
  });
  expect(guard.denyRules).toBeGreaterThan(50);
  expect(model.requests).toEqual([]);
});

test("the prompt is not sent when the run cannot be marked as started", async () => {
  const requests = [];
  const beforePrompt = () => Promise.reject(new Error("disk full"));
  await expect(runJob({ beforePrompt, turns: [(request) => requests.push(request)] })).rejects.toThrow(
    "disk full",
  );
  expect(requests).toEqual([]);
});

test("what only a managed machine, a strict kernel or an old CLI can show is refused too", () => {
  const job = testProject({ jobs: { task: { tools: "Bash(ls)" } } }).jobs.get("task");
  const fault = ({ version = "2.1.1000", sandbox = true, sources = [], rules = [], hooks = [] }) =>
    guardFault(
      job,
      { permissions: { deny: [] }, sandbox: {} },
      {
        initialized: {
          claude_code_version: version,
          current_permission_mode: "dontAsk",
          sandbox_enabled: sandbox,
        },
        settings: { errors: [], sources },
        rules,
        hooks: { hooks },
      },
    );
  const init = { type: "system", subtype: "init" };
  const text = "Exit code 1\nbwrap: setting up uid map: Permission denied";
  const content = [{ type: "tool_result", is_error: true, content: [{ type: "text", text }] }];
  expect(eventFault(job, { type: "user", message: { content } })).toMatch(
    /user namespaces.*\nbwrap: setting/,
  );
  const managed = { event: "Stop", source: "policySettings", type: "command" };
  expect(fault({ hooks: [managed], rules: [{ behavior: "allow", rule: "WebFetch" }] })).toBeUndefined();
  expect(fault({ version: "2.1.99" })).toMatch(/needs 2.1.295/);
  expect(fault({ sandbox: false })).toMatch(/did not turn on the sandbox/);
  expect(fault({ sources: [{ source: "userSettings" }] })).toMatch(/loaded userSettings/);
  expect(fault({ rules: [{ behavior: "allow", rule: "Bash(curl *)" }] })).toMatch(/also allows Bash\(curl/);
  expect(fault({ hooks: [{ ...managed, type: "agent" }] })).toMatch(/type agent/);
  expect(fault({ hooks: [{ ...managed, source: "pluginHook" }] })).toMatch(/not vetted/);
  expect(eventFault(job, { ...init, tools: [], plugins: [] })).toMatch(/did not offer Bash/);
  expect(eventFault(job, { ...init, tools: ["Bash"], plugins: [{ name: "mod", path: "/opt/mod" }] })).toMatch(
    /plugin mod/,
  );
});

test("`claude` is looked up for each run, and waited for while an update replaces it", async () => {
  const project = testProject({
    settings: { claude: "./current" },
    files: { old: "#!/bin/sh", new: "#!/bin/sh" },
  });
  const at = (name) => join(project.root, name);
  symlinkSync("old", at("current"));
  expect(await findClaude(project)).toBe(at("old"));
  unlinkSync(at("current"));
  const found = findClaude(project);
  symlinkSync("new", at("current"));
  expect(await found).toBe(at("new"));
  unlinkSync(at("new"));
  await expect(findClaude(project)).rejects.toThrow("./current, is missing or not executable");
});
