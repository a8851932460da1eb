import { expect, test } from "vitest";
import { call } from "../support/model.ts";
import { scenario, script } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

const deliver = { file: "out/{{job}}.md" };

/** Reads the file that the prompt names, and answers with its text. */
const echoInput = [
  ({ text }) => call("Read", { file_path: /Read (\S+)/.exec(text)[1] }),
  ({ results }) => results[0].text,
];
const readPrompt = { "prompts/task.md": "Read {{input}} now." };

test("a burst of file changes gives one run and its file", async () => {
  const project = await scenario({
    replies: echoInput,
    jobs: { inbox: { on: { watch: { paths: "in/*.md", debounce: "500ms" } }, deliver } },
    files: { ...readPrompt, "in/old.md": "old" },
  });
  await project.start();
  project.write({ "in/a.md": "one", "in/b.md": "two" });
  await project.runsBecome([{ trigger: "watch", status: "succeeded", turns: 2 }]);
  expect(project.read("out/inbox.md")).toMatch(/in\/a\.md[\s\S]*in\/b\.md/);
});

test("a schedule gives one run and its file", async () => {
  const project = await scenario({});
  const daemon = await project.start();
  const second = new Date(Date.now() + 2500).getSeconds();
  project.write({
    "jobs/tick.yaml": { prompt: "prompts/task.md", on: { cron: `${second} * * * * *` }, deliver },
  });
  await daemon.reload();
  await project.runsBecome([{ trigger: "cron", status: "succeeded" }]);
  expect(project.read("out/tick.md")).toBe("All is well.\n");
});

test("a signed webhook gives one run and its file, a forged one none, and a chained job follows", async () => {
  const jobs = { hook: { ...webhookJob(), deliver }, next: { on: { after: "hook" }, deliver } };
  const project = await scenario({ replies: echoInput, jobs, files: readPrompt });
  const { url } = await project.start();
  const forged = await post(`${url}/hooks/hook`, {
    ...fromGitHub({ title: "real" }),
    body: '{"title":"forged"}',
  });
  const signed = await post(`${url}/hooks/hook`, fromGitHub({ title: "real" }));
  expect([forged.status, signed.status]).toEqual([401, 200]);
  const [first] = await project.runsBecome([
    { trigger: "webhook", status: "succeeded" },
    { trigger: "after", status: "succeeded" },
  ]);
  expect(project.read("out/hook.md")).toContain("real");
  expect(project.read("out/next.md")).toContain("real");

  await project.cli("retry", first.id);
  const runs = await project.runsBecome(Array(4).fill({ status: "succeeded" }));
  expect(runs[2]).toMatchObject({ job: "hook", result: first.result });
});

test("a non-zero exit gives one notification, and leaves the last good file alone", async () => {
  const project = await scenario({
    replies: [call("Glob", { pattern: "*" })],
    jobs: { hook: { ...webhookJob(), limits: { turns: 2 }, deliver } },
    files: { "out/hook.md": "good" },
  });
  const daemon = await project.start();
  for (const n of [1, 2]) await post(`${daemon.url}/hooks/hook`, fromGitHub({ n }));
  const [{ id }] = await project.runsBecome(
    Array(2).fill({ status: "failed", reason: "max_turns", exit_code: 1 }),
  );
  await project.alertsBecome([{ kind: "failure" }]);
  expect((await daemon.stop()).exitCode).toBe(0);
  expect(project.ops.accepted).toMatchObject([
    { job: "hook", reason: "max_turns", run: { exitCode: 1 }, command: `runleash show ${id}` },
  ]);
  expect(project.read("out/hook.md")).toBe("good");
});

test("a job that delivers into its watched folder does not start itself, but a person's edit does", async () => {
  const project = await scenario({
    jobs: {
      a: {
        on: { watch: { paths: "in/*.md", debounce: "100ms" } },
        deliver: [{ file: "in/summary.md" }, ["./edit.sh"]],
      },
    },
    files: { "in/old.md": "", "edit.sh": script("echo edited > in/other.md") },
  });
  await project.start();
  project.write({ "in/new.md": "new" });
  const runs = await project.runsBecome(Array(2).fill({ status: "succeeded" }));
  expect(runs.map(({ summary }) => summary)).toEqual(["in/new.md added", "in/other.md added"]);
});
