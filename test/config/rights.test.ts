import { expect, test } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { builtInTools, canWrite } from "../../src/config/rights.ts";
import { projectFolder, testProject, writeFiles } from "../support/project.ts";

function errorOf(job) {
  const root = projectFolder({ files: { "h.json": {} } });
  const written = JSON.stringify({ prompt: "prompts/task.md", ...job }).replaceAll("ROOT", root);
  writeFiles(root, { "jobs/task.yaml": written });
  return loadProject(root, {}).broken.get("task")?.message;
}

const bash = { tools: "Bash(npm test)", workdir: "site" };

test.each([
  ...["Edit", "Write", "Edit(**)", "Edit(./**/*)", "Write(**/*.*)", "Edit([a-z]*)", "Edit(.)"].map(
    (tools) => [{ tools }, /unscoped/],
  ),
  ...["WebSearch", "WebFetch", "WebFetch(domain:*)", "WebFetch(*.com)"].map((tools) => [
    { tools },
    /open web access/,
  ]),
  [{ ...bash, sandbox: { domains: "*" } }, /open web access through Bash/],
  [{ ...bash, sandbox: false }, /Bash without the sandbox/],
  [{ ...bash, settings: "h.json" }, /Bash beside hooks/],
  [
    { tools: "Bash", expect: { run: { run: ["npm", "test"], cwd: "{{workdir}}" } } },
    /step that runs in workdir \(npm\)/,
  ],
  [{ ...bash, render: { run: ["make"], cwd: "./site/docs" } }, /step that runs in workdir/],
  [{ ...bash, render: ["node", "{{workdir}}/build.js"] }, /step that runs in workdir/],
  [{ ...bash, deliver: ["site/deploy"] }, /step that runs in workdir/],
  [{ ...bash, workdir: "ROOT", prepare: ["npm", "audit"] }, /step that runs in workdir/],
  [
    { ...bash, workdir: ".", mcp: { crm: { command: "npx", args: ["crm"] } } },
    /MCP server that runs in workdir/,
  ],
  [{ mcp: { crm: { url: "https://crm.example", write_tools: "send" } } }, /writing through crm/],
])("%j needs trusted", (job, words) => {
  expect(errorOf(job)).toMatch(words);
  expect(errorOf(job)).toMatch(/needs `trusted: true`.*`deliver`/);
  expect(errorOf({ ...job, trusted: true })).toBeUndefined();
});

test.each([
  {
    tools: [
      "Edit(docs/**)",
      "Write(**/*.md)",
      "WebFetch(docs.example.com)",
      "WebFetch(domain:*.example.com)",
    ],
  },
  { ...bash, sandbox: { domains: ["registry.example", "*.example.com"] } },
  { ...bash, deliver: ["./send.sh", "{{workdir}}/out.md", "{{result}}"] },
  { tools: "Bash(echo $(date))", prepare: ["npm", "audit"] },
])("%j does not", (job) => expect(errorOf(job)).toBeUndefined());

test.each([
  [{ tools: "Raed" }, /unknown tool "Raed". Did you mean "Read"/],
  [{ tools: "Agent" }, /escapes the turn limit/],
  [{ tools: "mcp__crm__get" }, /listed under its server/],
  [{ tools: "Read, Grep" }, /one tool in each entry/],
  [{ tools: "Bash(ls) Edit(**)" }, /one tool in each entry/],
  [{ tools: "Read(docs/**)" }, /reaches all of workdir/],
  [{ tools: "Edit(../x/**)" }, /inside workdir/],
  [{ tools: "Edit(/etc/**)" }, /inside workdir/],
  [{ tools: "Edit()" }, /empty scope/],
  [{ tools: "WebFetch(https://example.com/a)" }, /is a domain/],
  [{ deny: "Read(*.{pem,key})" }, /one rule for each/],
  [{ deny: ["Read(a)", 5] }, /expected text, found 5/],
  [{ expect: { tools: "Gerp" } }, /no tool "Gerp". Did you mean "Grep"/],
])("%j is refused", (job, words) => expect(errorOf(job)).toMatch(words));

test("Edit brings Write, and a tool that is denied whole is not offered", () => {
  const { jobs } = testProject({
    jobs: { a: { tools: "Edit(a)" }, b: { tools: ["Read", "Edit(a)"], deny: "Edit" } },
  });
  expect([...jobs.values()].map((job) => [builtInTools(job), canWrite(job)])).toEqual([
    [["Edit", "Write"], true],
    [["Read"], false],
  ]);
});
