import { expect, test } from "vitest";
import { readHooksFile } from "../../src/hooks/hooks-file.ts";
import { lintHook } from "../../src/hooks/lint.ts";
import { command, guard, withHook } from "../support/hooks.ts";
import { scratchFolder, testProject } from "../support/project.ts";

const mcp = { "meta-ads": { command: "server", tools: ["get"] } };
const http = { type: "http", url: "https://audit.example/in" };
const mcpTool = { type: "mcp_tool", server: "meta-ads", tool: "get" };
const prompt = { type: "prompt", prompt: "Is it fine?" };

function lint(hook) {
  const { root, jobs } = testProject(withHook(hook));
  return readHooksFile(root, "hooks.json")
    .hooks.flatMap((one) => lintHook(one, jobs.get("task")))
    .map(({ level, message }) => `${level}: ${message}`);
}

test.each([
  [{ handler: command("true") }, /^error.*"onFailure": "block"/],
  [{ handler: guard("true", { async: true }) }, /^error.*cannot block/],
  [{ handler: guard("true", { once: true }) }, /^error.*second try/],
  [{ handler: guard("true", { timeout: 5000 }) }, /^warning.*in seconds/],
  [{ matcher: "mcp__meta-ads", job: { mcp } }, /^error.*Write "mcp__meta-ads__\.\*"/],
  [{ matcher: "edit|Write" }, /^error.*case-sensitive/],
  [{ matcher: "Bash(git *)" }, /^error.*`if`/],
  [{ matcher: "*Edit" }, /^error.*Invalid regular expression/],
  [{ matcher: "mcp__plugin_ads_meta__.*" }, /^error.*no plugin/],
  [{ matcher: "Edt" }, /^warning.*none of this job's tools \(Read, Edit, Write\)/],
  [{ matcher: "Edit" }, /^warning.*"Edit\|Write"/],
  [{ matcher: "ea." }, /^warning.*takes in Read/],
  [
    { matcher: "mcp__meta-ads__.*", job: { mcp, tools: ["Bash(ls)"], trusted: true } },
    /^warning.*does not see Bash/,
  ],
  [{ event: "Stop", matcher: "Edit" }, /^warning.*ignores its matcher/],
  [{ event: "SessionEnd" }, /^warning.*1\.5 s/],
  [{ event: "Stop", handler: { ...prompt, type: "agent" } }, /^error.*ignores both/],
  [{ event: "Stop", handler: prompt }, /^warning.*not limits\.turns/],
  [{ event: "Stop", handler: http }, /^warning.*audit\.example/],
  [{ event: "Stop", handler: mcpTool }, /^error.*does not list/],
  [{ handler: http }, /^error.*only command hooks/],
  [{ handler: prompt }, /^error.*only command hooks/],
  [{ event: "SessionStart", handler: mcpTool, job: { mcp } }, /^error.*only command hooks/],
])("%j", (hook, finding) => {
  expect(lint(hook)).toEqual([expect.stringMatching(finding)]);
});

test("an http hook may not send the CLI's environment", () => {
  const handler = { ...http, allowedEnvVars: ["ANTHROPIC_API_KEY"] };
  expect(lint({ event: "Stop", handler })).toContainEqual(expect.stringMatching(/^error.*credential/));
});

test.each([
  { matcher: "Edit|Write" },
  { matcher: "*" },
  { matcher: "^(Edit|Write)$" },
  { matcher: "mcp__meta-ads__.*", job: { mcp } },
  { matcher: "mcp__crm__deals_get", job: { mcp: { crm: { command: "server", tools: ["deals.get"] } } } },
  { event: "PostToolUse", handler: mcpTool, job: { mcp } },
])("%j is clean", (hook) => {
  expect(lint(hook)).toEqual([]);
});

test.each([
  ['{"hooks": {},\n"permissions": {"allow": ["Bash"]}}', /s\.json:2: permissions: .*only `hooks`/],
  ['{"hooks": {}, "apiKeyHelper": "x"}', /only `hooks`/],
  ['{"hooks": {"PermissionRequest": []}}', /not an event that a job can hook/],
  ['{"hooks": {"preToolUse": []}}', /Did you mean "PreToolUse"/],
  [
    '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x",\n"timeout": "5"}]}]}}',
    /:2: .*a number/,
  ],
  ['{"hooks": {"Stop": [],\n"Stop": []}}', /:2: .*unique/],
  ['{\n"hooks": {},\n}', /:3: invalid JSON/],
])("the file %j is refused", (text, message) => {
  expect(() => readHooksFile(scratchFolder({ "s.json": text }), "s.json")).toThrow(message);
});

test("a file with a byte-order mark, CRLF and tabs reads like a clean one", () => {
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [command("true")] }] } }, null, "\t");
  const folder = scratchFolder({ "s.json": `\ufeff${text.replaceAll("\n", "\r\n")}` });
  expect(readHooksFile(folder, "s.json").hooks).toMatchObject([{ event: "Stop", handler: command("true") }]);
});
