import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runleash } from "../support/cli.ts";
import { call, costing, DUMMY_KEY } from "../support/model.ts";
import { projectFolder, scratchFolder } from "../support/project.ts";
import { heldReply, scenario, script } from "../support/scenario.ts";

test("the result goes to stdout, and the run to the history, the journal and the ledger", async () => {
  const TMPDIR = scratchFolder();
  const project = await scenario({
    replies: [
      {
        calls: [
          { tool: "Glob", input: { pattern: "private-argument" } },
          { tool: "Read", input: { file_path: "/etc/passwd" } },
        ],
      },
      { text: "Fine \u001b[2J.", usage: costing(0.25) },
    ],
    jobs: { a: {}, b: { on: { after: "a" } } },
    env: { TMPDIR },
  });
  const { stdout, stderr, exitCode } = await project.cli("run", "a");
  expect([exitCode, stdout]).toEqual([0, "Fine \ufffd[2J."]);
  expect(stderr).toContain("a succeeded, 2 turns, $0.25");
  expect(stderr).toContain("since no daemon is running: b.");
  const [run] = await project.json("runs", "a");
  expect(run).toMatchObject({
    job: "a",
    item: null,
    trigger: "manual",
    status: "succeeded",
    reason: null,
    usd: 0.25,
    turns: 2,
  });
  expect((await project.cli("show", run.id)).stdout).toContain("Read (denied)");
  const journal = (await project.cli("journal")).stdout;
  const lines = journal
    .split("\n")
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.tool.localeCompare(b.tool));
  const line = { time: expect.stringMatching(/Z$/), job: "a", run: run.id, session: run.session };
  expect(lines).toMatchObject([
    { ...line, tool: "Glob", allowed: true },
    { ...line, tool: "Read", allowed: false },
  ]);
  expect(journal).not.toMatch(/private-argument|passwd/);
  expect((await project.json("status")).spend.day).toEqual({ usd: 0.25, budget: 20 });
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("runleash"))).toEqual([]);
});

test("a rehearsal needs no key, never asks the real model, delivers nothing and says what it is", async () => {
  const project = await scenario({ jobs: { a: { deliver: { file: "out.md" } } } });
  const rehearsed = await runleash(project.folder, ["run", "a", "--rehearse"], {
    env: { ANTHROPIC_BASE_URL: project.model.url },
  });
  expect(rehearsed.exitCode).toBe(0);
  expect(rehearsed.stderr).toContain("succeeded (rehearsal)");
  expect((await project.cli("runs")).stdout).toContain("succeeded (rehearsal)");
  expect([project.model.requests, project.read("out.md")]).toEqual([[], undefined]);
});

test("without a credential a real run fails, loudly, and does not fall back to a rehearsal", async () => {
  const { exitCode, stdout, stderr } = await runleash(projectFolder({ jobs: { a: {} } }), ["run", "a"]);
  expect([exitCode, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/a failed: auth[\s\S]*ANTHROPIC_API_KEY/);
});

test("--no-deliver previews a real result for one item on a past date", async () => {
  const project = await scenario({
    replies: [({ text }) => /For .*\./.exec(text)[0]],
    jobs: { a: { for_each: "l.csv", deliver: { file: "{{item.name}}.md" } } },
    files: { "l.csv": "name,city\nx,Lyon\ny,Oslo\n", "prompts/task.md": "For {{item.city}} on {{date}}." },
  });
  const run = await project.json("run", "a", "--item", "Y", "--date", "2026-12-28", "--no-deliver");
  expect(run).toMatchObject({ item: "y", result: "For Oslo on 2026-12-28.", preview: true });
  expect(project.read("y.md")).toBeUndefined();
});

test("one item's failure stops no other, and items that fail alike give one alert and one summary", async () => {
  const project = await scenario({
    jobs: {
      a: {
        for_each: "l.yaml",
        prepare: ["test", "{{item.name}}", "=", "c7"],
        deliver: { file: "{{item.name}}.md" },
      },
    },
    files: { "l.yaml": Array.from({ length: 51 }, (_, index) => `c${index}`) },
  });
  expect(await project.json("run", "a")).toHaveLength(51);
  expect(project.read("c7.md")).toBe("All is well.\n");
  expect(project.ops.accepted.map(({ title }) => title)).toEqual([
    expect.stringContaining("failed: prepare"),
    "a: 1 sent, 50 failed",
  ]);
  expect((await project.cli("status")).stdout).toMatch(/failed: c\d+, c\d+, c\d+ and 47 more/);
});

test("a run that cannot start says why and leaves nothing queued; Ctrl-C cancels one that is running", async () => {
  const held = heldReply();
  const project = await scenario({
    replies: [held.reply],
    jobs: { a: { limits: { usd: 2 }, budget: { day: 3 } }, b: { limits: { usd: 2 }, budget: { day: 3 } } },
    settings: { budget: { day: 3 } },
  });
  const first = project.cli("run", "a");
  await held.asked;
  for (const job of ["a", "b"]) {
    const refused = await project.cli("run", job);
    expect([refused.exitCode, refused.stderr]).toEqual([
      1,
      expect.stringMatching(/cannot start now.*reserved the rest/),
    ]);
  }
  first.kill("SIGINT");
  expect((await first).exitCode).toBe(1);
  expect(await project.runs()).toMatchObject([{ job: "a", status: "cancelled" }]);
});

describe("prepare", () => {
  test("feeds the agent, and costs nothing when it skips, fails or is unchanged", async () => {
    const project = await scenario({
      jobs: { a: { tools: [], prepare: { run: ["./fetch.sh"], ok: 1, skip: 3, skip_unchanged: true } } },
    });
    const runWith = (body) => {
      project.write({ "fetch.sh": script(body) });
      return project.json("run", "a");
    };
    expect(await runWith("echo two findings; exit 1")).toMatchObject({ status: "succeeded" });
    expect(await runWith("echo two findings")).toMatchObject({ status: "skipped" });
    expect(await runWith("echo no network >&2; exit 2")).toMatchObject({
      reason: "prepare",
      message: expect.stringContaining("no network"),
    });
    expect(await runWith("echo two findings")).toMatchObject({ status: "skipped" });
    expect(await runWith("exit 3")).toMatchObject({ status: "skipped", usd: 0 });
    expect(project.model.requests.map(({ text }) => text)).toEqual([expect.stringContaining("two findings")]);
  });

  test.each([
    [
      "too many files",
      { prepare: { run: ["sh", "-c", "seq 1001 | xargs touch"], cwd: "{{out}}" } },
      "at most",
    ],
    [
      "an item with no value for a path",
      { deliver: { file: "{{item.team}}/{{item.name}}.md" } },
      "empty for x",
    ],
  ])("fails before any spend on %s", async (_, job, message) => {
    const files = { "l.csv": "name,team\nx,\n" };
    const project = await scenario({ jobs: { a: { for_each: "l.csv", ...job } }, files });
    expect([await project.json("run", "a"), project.model.requests.length]).toMatchObject([
      { reason: "prepare", message: expect.stringContaining(message) },
      0,
    ]);
  });

  test("a secret that delivery will need is missed before any spend", async () => {
    const project = await scenario({
      jobs: { a: { deliver: { run: ["true"], env: { TOKEN: { env: "GH_TOKEN" } } } } },
    });
    expect(await project.json("run", "a")).toMatchObject({
      reason: "prepare",
      message: expect.stringContaining("GH_TOKEN is not set"),
    });
    expect(project.model.requests).toEqual([]);
  });
});

describe("expect", () => {
  const check = { "check.sh": script('grep -q total "$1" || { echo "Give the total."; exit 1; }') };
  const job = { expect: { run: ["./check.sh", "{{result}}"] }, deliver: { file: "out.md" } };

  test("a failed check gets one repair", async () => {
    const project = await scenario({
      replies: ["All is well.", "The total is fine."],
      jobs: { a: job },
      files: check,
    });
    expect(await project.json("run", "a")).toMatchObject({ status: "succeeded", turns: 2 });
    expect(project.model.requests[1].text).toContain("Give the total.");
    expect(project.read("out.md")).toBe("The total is fine.\n");
  });

  test("no repair is paid for when the check itself cannot run", async () => {
    const project = await scenario({ jobs: { a: job } });
    expect(await project.json("run", "a")).toMatchObject({ reason: "expectation", turns: 1 });
  });

  test("a check that still fails outweighs the model, whose text is kept but not delivered", async () => {
    const project = await scenario({ jobs: { a: job }, files: check });
    expect(await project.json("run", "a")).toMatchObject({
      reason: "expectation",
      turns: 2,
      result: "All is well.",
    });
    expect(project.read("out.md")).toBeUndefined();
  });

  test("yesterday's file does not count as written", async () => {
    const write = ({ text }) =>
      text.includes("Write it")
        ? call("Write", { file_path: /in (\S+)/.exec(text)[1], content: "new" })
        : "What should I write?";
    const job = { workdir: "site", tools: ["Read", "Edit(*.md)"], expect: { files: "out.md" } };
    const project = await scenario({
      replies: [write, "Done."],
      jobs: { asks: job, writes: { ...job, prompt: "write.md", expect: { files: "new.md" } } },
      files: { "site/out.md": "old", "write.md": "Write it in {{workdir}}/new.md" },
    });
    expect(await project.json("run", "asks")).toMatchObject({
      reason: "expectation",
      message: expect.stringContaining("out.md"),
    });
    expect(await project.json("run", "writes")).toMatchObject({ status: "succeeded" });
  });

  test("figures may come from the prepared data and from the last result, but not from the model", async () => {
    const answers = [
      "Spend was 1,234.",
      "Spend is still 1,234.",
      "Spend doubled to 2,469.",
      "Spend doubled to 2,469.",
    ];
    const project = await scenario({
      replies: [() => answers.shift()],
      jobs: { a: { tools: [], prepare: ["cat", "data.txt"], expect: { figures: true } } },
      files: { "data.txt": "spend 1234.2", "prompts/task.md": "Compare with {{previous}}." },
    });
    expect(await project.json("run", "a")).toMatchObject({ status: "succeeded" });
    project.write({ "data.txt": "no change" });
    expect(await project.json("run", "a")).toMatchObject({ status: "succeeded" });
    expect(await project.json("run", "a")).toMatchObject({
      reason: "expectation",
      message: expect.stringContaining("2,469"),
    });
  });
});

test("a known secret is in nothing that is stored, printed, delivered or sent", async () => {
  const secret = "s3cr3t-value-of-the-token";
  const env = { TOKEN: { env: "TOKEN" } };
  const project = await scenario({
    replies: [`The token is ${secret}, the key ${DUMMY_KEY}.`],
    jobs: {
      a: {
        tools: [],
        prepare: { run: ["./leak.sh", "0"], env },
        deliver: [{ file: "out.md" }, { run: ["./leak.sh", "1"], env }],
      },
    },
    files: { "leak.sh": script('echo "$TOKEN"; exit "$1"'), "payload.txt": secret },
    env: { TOKEN: secret },
  });
  const { all } = await project.cli("run", "a", "--input", "payload.txt");
  expect(project.read("out.md")).toBe("The token is [redacted], the key [redacted].\n");
  expect(project.ops.accepted).toMatchObject([{ text: expect.stringContaining("[redacted]") }]);
  const state = readFileSync(join(project.folder, ".runleash/runleash.db"), "latin1");
  expect(state).toContain("[redacted]");
  for (const text of [all, state, JSON.stringify([project.ops.requests, project.model.requests])])
    expect(text.includes(secret)).toBe(false);
});

test("a rehearsal is not failed for what only writing could do, and says what it left out", async () => {
  const job = { tools: ["Read", "Glob", "Edit(a.md)"], expect: { tools: ["Glob", "Edit"], files: "a.md" } };
  const project = await scenario({ jobs: { a: job } });
  expect(await project.json("run", "a", "--rehearse")).toMatchObject({
    status: "succeeded",
    warnings: [expect.stringContaining("asks of Edit, a.md.")],
  });
});
