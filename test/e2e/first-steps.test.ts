import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runleash, runleashJson, startDaemon, storedRuns } from "../support/cli.ts";
import { projectFolder, scratchFolder, writeFiles } from "../support/project.ts";
import { scenario } from "../support/scenario.ts";

test("the demo plays every scene, and leaves the three reports where it says", async () => {
  const { stdout, exitCode } = await runleash(scratchFolder(), ["demo"], {
    env: { TMPDIR: scratchFolder() },
  });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/rehearsal[\s\S]*forged: 401, no run[\s\S]*Read denied[\s\S]*failed: expectation/);
  const reports = stdout.match(/\/\S+\.html/g);
  expect(reports.map((path) => readFileSync(path, "utf8").includes("<table"))).toEqual([true, true, true]);
  const runs = await storedRuns(/kept in (\S+)\. /.exec(stdout)[1]);
  expect(runs.filter(({ rehearsal, usd }) => !rehearsal || usd > 0)).toEqual([]);
});

test("a new project checks out, says that alerts reach no one, and starts without running anything", async () => {
  const folder = scratchFolder({ ".gitignore": "node_modules" });
  await runleash(folder, ["init"]);
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("node_modules\n.env\n.runleash\n");
  const checked = await runleash(folder, ["check"]);
  expect([checked.exitCode, checked.stdout]).toEqual([0, expect.stringContaining("Alerts reach no one")]);
  writeFiles(folder, { "runleash.yaml": "dashboard: false" });
  await (await startDaemon(folder)).stop();
  expect(await storedRuns(folder)).toEqual([]);
  expect(statSync(join(folder, ".runleash")).mode & 0o777).toBe(0o700);
});

test("every example can be added to a project, passes the check, and overwrites nothing", async () => {
  const folder = scratchFolder();
  await runleash(folder, ["init"]);
  writeFiles(folder, { "prompts/inbox-summary.md": "Mine." });
  const names = readdirSync("jobs").map((file) => file.replace(".yaml", ""));
  expect((await runleash(folder, ["init", ...names])).stdout).toContain("kept    prompts/inbox-summary.md");
  const { jobs, broken } = await runleashJson(folder, ["check"], {
    env: { ANTHROPIC_API_KEY: "sk-ant-dummy-key" },
  });
  expect([jobs.map(({ name }) => name), broken, jobs.flatMap(({ refusal }) => refusal ?? [])]).toEqual([
    names,
    [],
    [],
  ]);
  expect(existsSync(join(folder, "scripts/post-triage.mjs"))).toBe(true);
});

test("check shows next runs, rights, worst case and who pays, and asks the model nothing", async () => {
  const job = {
    on: { cron: { schedule: "0 7 * * 1", timezone: "Europe/Paris" } },
    for_each: "l.yaml",
    limits: { usd: 0.5 },
    deliver: ["./typo.sh"],
  };
  const project = await scenario({ jobs: { weekly: job }, files: { "l.yaml": ["a", "b", "c"] } });
  const { stdout, exitCode } = await project.cli("check");
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /next +Mon \d+ \w+ 07:00[\s\S]*Read, Grep, Glob[\s\S]*\$1\.50 a day, \$7\.50 a month[\s\S]*verified[\s\S]*paid by .*key/i,
  );
  expect(stdout).toMatch(/not ready +A step runs .\/typo.sh, which does not exist/);
  expect(project.model.requests).toEqual([]);
});

test.each([
  [["check"], 'jobs/bad.yaml:2: unknown key "limit"'],
  [["run", "bad"], 'jobs/bad.yaml:2: unknown key "limit"'],
  [["run", "godo"], 'Did you mean "good"?'],
  [["run", "good", "--date", "2027-02-30"], "--date needs a date"],
  [["run", "good", "--dangerously-skip-permissions"], "unknown option"],
  [["runs", "--limit", "0"], "above zero"],
  [["runs", "godo"], 'Did you mean "good"?'],
  [["show", "nothing"], "There is no run"],
  [["cancel"], "Name either a run, or a job"],
  [["approve", "good"], "write --job good"],
  [["retry", "--job", "godo"], 'Did you mean "good"?'],
  [["backup", "runleash.yaml"], "runleash.yaml: it already exists"],
  [["-C", "jobs", "status"], "runleash init"],
])("runleash %j exits 2 and says why", async (args, message) => {
  const { exitCode, stderr } = await runleash(projectFolder({ jobs: { good: {}, bad: { limit: 1 } } }), args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("check names all that a job would only miss when it runs", async () => {
  const job = {
    on: { watch: "nowhere/*.md" },
    for_each: "clients.csv",
    prepare: ["pyhton3"],
    render: ["./plain.txt"],
    deliver: { file: "{{item.name}}/{{item.folder}}.md" },
  };
  const folder = projectFolder({
    settings: { database: { env: "DATABASE_URL" } },
    jobs: { job },
    files: { "plain.txt": "text", "clients.csv": "name,folder\nacme,a\nbolt,\n" },
  });
  const { stdout } = await runleash(folder, ["check"]);
  for (const fault of [
    "pyhton3, which is not on",
    "chmod +x",
    "empty for bolt",
    "nowhere, which does not exist",
    "DATABASE_URL is not set",
  ])
    expect(stdout).toContain(fault);
});
