import { describe, expect, test } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { projectFolder, testProject } from "../support/project.ts";

const PROMPT = "prompt: prompts/task.md\n";

function load(yaml, contents = {}) {
  const project = loadProject(
    projectFolder({ ...contents, files: { "jobs/a.yaml": yaml, ...contents.files } }),
    {},
  );
  return { job: project.jobs.get("a"), error: project.broken.get("a")?.message };
}

test("a job with only a prompt gets every limit", () => {
  expect(load(PROMPT).job).toMatchObject({
    limits: { turns: 12, usd: 1, time: 600_000 },
    budget: { day: 10, month: 100 },
    tools: [{ tool: "Read" }, { tool: "Grep" }, { tool: "Glob" }],
    trusted: false,
  });
});

test("short forms mean the same as long ones", () => {
  const short = load(
    `${PROMPT}on: { cron: "0 7 * * 1", watch: inbox/*.md }\ntools: Read\nprepare: [git, log, -1]\ndeliver: { file: out.md }`,
  );
  const long = load(
    `${PROMPT}on: { cron: { schedule: "0 7 * * 1" }, watch: { paths: [inbox/*.md] } }\ntools: [Read]\nprepare: [{ run: [git, log, "-1"] }]\ndeliver: [{ file: out.md }]`,
  );
  expect(short.error).toBeUndefined();
  expect(short.job).toEqual(long.job);
});

test.each([
  ["a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["no-break spaces", (text) => text.replaceAll(" ", "\u00a0")],
  ["other spellings", (text) => text.replace("90m", "1h 30min").replace("true", "yes")],
])("a file with %s gives the same job", (_, respell) => {
  const text = `${PROMPT}limits:\n  time: 90m\napprove: true\n`;
  expect(load(respell(text)).job).toEqual({ ...load(text).job, approve: true });
});

describe("an error gives file, line, what was found and the way out", () => {
  test.each([
    ["limit: { turns: 3 }", 'jobs/a.yaml:2: unknown key "limit". Did you mean "limits"?'],
    ["limits:\n  usd: 1\n  Turns: 3", 'jobs/a.yaml:4: limits: unknown key "Turns". Did you mean "turns"?'],
    ["tools:\n  - Read\n  - grep", 'jobs/a.yaml:4: tools: unknown tool "grep". Did you mean "Grep"?'],
    ["tools: [Agent]", "Agent is never"],
    ["limits: { turns: 0 }", "jobs/a.yaml:2: limits.turns: must be above 0, found 0"],
    ["limits: { usd: 0 }", "there is no unlimited"],
    ["limits: { usd: .inf }", "limits.usd: expected a number"],
    ["limits: { usd: '1,50' }", 'expected a number, found "1,50"'],
    ["limits: { time: 600 }", 'expected a duration with its unit, such as 30s, 10m, 2h or 7d, found "600"'],
    ["limits: { time: 0s }", "above zero"],
    ["limits: { usd: 11 }", "more than this job's budget of $10.00 a day"],
    ["rate: often", 'expected a rate such as 6/h or 100/day, found "often"'],
    ["deny: [7]", "jobs/a.yaml:2: deny: expected text, found 7"],
    ["on:\n  cron: */5 * * * *", "Put quotes around"],
    ["deliver:\n  - file: {{date}}.md", "Put quotes around"],
    ["deliver:\n  - fille: out.md", 'jobs/a.yaml:3: deliver: unknown key "fille". Did you mean "file"?'],
    ["deliver:\n  - channel: ops", 'runleash.yaml has no channel "ops"'],
    ["deliver:\n  - file: '{{dat}}.md'", '{{dat}} has no value here. Did you mean "date"?'],
    ["deliver:\n  - file: '{{result}}'", "{{result}} has no value here"],
    ["prepare: npm test", "there is no shell"],
    ["prepare:\n  - run: npm test", "there is no shell"],
    ["prepare: [npm ci, npm test]", "there is no shell"],
    ["deliver:\n  - run: git commit", "jobs/a.yaml:3: deliver.run: expected a list of arguments"],
    ["deliver: { file: out/{{run}}.md }", "Put quotes around"],
    ["mcp: { a: { command: node server.js } }", "mcp.a.command: is the program alone"],
    ["mcp: { a: { command: node, env: [A] } }", "mcp.a.env: expected a map of keys, found a list"],
    ["mcp: { a: { command: node, env: { A: $TOKEN } } }", "mcp.a.env.A: variables are not expanded"],
    ["expect: { files: fr/*.md }", "no wildcards"],
    ["tools: [Write]", "as in Edit(docs/**)"],
    ["context: rules.md", "jobs/a.yaml:2: context: rules.md: no such file"],
    [
      "tools: [Edit]",
      "needs `trusted: true`. Safer: let the agent only answer, and act on its answer with a `deliver` step.",
    ],
    ["prompt: other.md", "jobs/a.yaml:2: invalid YAML"],
    ["on: { after: a }", "leads back to this job"],
    ["on: { after: b }", 'there is no job "b"'],
  ])("%s", (yaml, message) => {
    expect(load(`${PROMPT}${yaml}\n`).error).toContain(message);
  });

  test("an unknown placeholder in the prompt", () => {
    expect(
      load(PROMPT, { files: { "prompts/task.md": "One.\nSee {{inputs}}, not \\{{this}}." } }).error,
    ).toContain('prompts/task.md:2: {{inputs}} has no value here. Did you mean "input"?');
  });

  test("a file past the size limit, or built to explode", () => {
    expect(load(`${PROMPT}#${"x".repeat(3_000_000)}`).error).toContain("larger than 2 MB");
    const bomb = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]`);
    expect(load(`k0: &k0 x\n${bomb.join("\n")}`).error).toMatch(/alias/i);
    expect(load(`${PROMPT}deny: ${"[".repeat(50_000)}`).error).toContain("jobs/a.yaml");
  });
});

test("a job that a webhook feeds, even through other jobs, cannot be trusted", () => {
  const jobs = {
    hook: { on: { webhook: { from: "github", secret: { env: "S" } } } },
    middle: { on: { after: "hook" } },
    last: { on: { after: "middle" }, trusted: true },
  };
  const project = loadProject(projectFolder({ jobs }), {});
  expect([...project.jobs.keys()]).toEqual(["hook", "middle"]);
  expect(project.broken.get("last").message).toContain('a webhook feeds this job through "hook"');
});

test("one item's result cannot reach the other items through a job without the list", () => {
  const jobs = {
    first: { for_each: "l.yaml" },
    middle: { on: { after: "first" } },
    last: { on: { after: "middle" }, for_each: "l.yaml" },
  };
  const project = loadProject(projectFolder({ jobs, files: { "l.yaml": ["x", "y"] } }), {});
  expect([...project.broken.keys()]).toEqual(["last"]);
  expect(project.broken.get("last").message).toContain('Give "middle" the same for_each');
});

describe("for_each", () => {
  const itemsOf = (file, content) => load(`${PROMPT}for_each: ${file}`, { files: { [file]: content } });
  const items = [
    { name: "acme", account_id: "007" },
    { name: "Café Nord", account_id: "" },
  ];

  test.each([
    ["list.yaml", "- name: acme\n  account_id: 007\n- Café Nord\n"],
    ["list.csv", "name,account_id\nacme,007\nCafé Nord,\n"],
    ["list.csv", "\ufeffOur clients\r\n\r\nName;Account ID\r\n acme ;007\r\n;\r\nCafé Nord;\r\n"],
  ])("reads %s as people save it", (file, content) => {
    expect(itemsOf(file, content).job.items).toEqual(items);
  });

  test.each([
    ["- name: ../other", 'list.yaml:1: the name "../other" cannot be a folder'],
    ["- name: ..", "cannot be a folder"],
    ["- name: a\n- name: A", 'list.yaml:2: the name "A" is already used on line 1'],
    ["- name: a\n- email: x", "list.yaml:2: this item has no name"],
    ["", "has 0 items"],
  ])("refuses %j", (content, message) => {
    expect(itemsOf("list.yaml", content).error).toContain(message);
  });

  test.each([
    ["name,fee\nacme,5\nTotal,5\n", "list.csv:3: this looks like a spreadsheet's total"],
    ["```\nname\nacme\n```\n", 'list.csv:4: "```" is no name'],
    ["name,city\nAcme, Inc.,Lyon\n", "list.csv: line 2 has more cells than the header"],
  ])("does not take %j for a list of clients", (content, message) => {
    expect(itemsOf("list.csv", content).error).toContain(message);
  });

  test.each(["workdir: shared", "deliver: { file: report.md }"])("items cannot share: %s", (key) => {
    expect(load(`${PROMPT}for_each: l.yaml\n${key}`, { files: { "l.yaml": ["a"] } }).error).toContain(
      "needs {{item.name}}",
    );
  });
});

test("secrets come from the environment, .env, a file or systemd's credentials", () => {
  const files = {
    ".env": '\ufeff# secrets\r\n  \r\nexport A="from dotenv" # note\r\nB=shadowed\r\n',
    "key.txt": "from a file\n",
    "credentials/C": "from systemd",
  };
  const folder = projectFolder({ files });
  const { secrets } = loadProject(folder, {
    B: "from the environment",
    CREDENTIALS_DIRECTORY: `${folder}/credentials`,
  });
  expect(
    [{ env: "A" }, { env: "B" }, { file: "key.txt" }, { env: "C" }].map((secret) => secrets.read(secret)),
  ).toEqual(["from dotenv", "from the environment", "from a file", "from systemd"]);
  expect(() => secrets.read({ env: "D" })).toThrow("D is not set");
});

test("a job may shorten the retention, but not lengthen it", () => {
  const { jobs } = testProject({
    settings: { retention: "2d" },
    jobs: { a: { retention: "1h" }, b: { retention: "9d" } },
  });
  expect([...jobs.values()].map(({ retention }) => retention / 3_600_000)).toEqual([1, 48]);
});
