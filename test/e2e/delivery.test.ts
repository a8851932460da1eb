import { expect, test } from "vitest";
import { eventually } from "../support/cli.ts";
import { isAlive } from "../support/processes.ts";
import { startReceiver } from "../support/receiver.ts";
import { scenario, script } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

const log = script('echo "$1 $RUNLEASH_IDEMPOTENCY_KEY" >> steps.log');
const stepsOf = (project) =>
  project
    .read("steps.log")
    .trim()
    .split("\n")
    .map((line) => line.split(" "));

test("a failed delivery is retried from its step, with the same key and without the model", async () => {
  const project = await scenario({
    jobs: { a: { deliver: [["./log.sh", "first"], ["./flaky.sh", "second"], { file: "out.md" }] } },
    files: { "log.sh": log, "flaky.sh": `${log}test -f mended\n` },
  });
  const failed = await project.json("run", "a");
  expect(failed).toMatchObject({ reason: "delivery", message: expect.stringContaining("step 2") });
  project.write({ mended: "" });
  expect((await project.cli("retry", failed.id)).exitCode).toBe(0);
  const [first, second, again, ...rest] = stepsOf(project);
  expect([first[0], second[0], again, rest]).toEqual(["first", "second", second, []]);
  expect(first[1]).not.toBe(second[1]);
  expect([project.model.requests.length, project.read("out.md")]).toEqual([1, "All is well.\n"]);
  expect(project.ops.accepted.map(({ kind }) => kind)).toEqual(["failure", "recovery"]);
});

test("what is approved is what is delivered, a rejected result goes nowhere, and no alert reaches the client", async () => {
  const client = await startReceiver();
  const project = await scenario({
    settings: { channels: { client: { type: "http", url: client.url } } },
    jobs: {
      a: {
        render: ["./render.sh", "{{result}}", "{{out}}"],
        approve: true,
        deliver: [
          { channel: "client", subject: "For {{job}}", attach: "page.html" },
          { file: "page.html", from: "page.html" },
        ],
      },
    },
    files: {
      "render.sh": script('echo "<p>$(cat "$1")</p>" > "$2/page.html"; echo "Rendered: $(cat "$1")"'),
    },
  });
  const [rejected, approved] = [await project.json("run", "a"), await project.json("run", "a")];
  expect(approved).toMatchObject({ status: "awaiting_approval", rendered: "Rendered: All is well.\n" });
  expect(project.ops.accepted[0].text).toContain(`runleash approve ${rejected.id}`);
  await project.cli("show", approved.id, "--save", "look");
  expect([project.read("look/page.html"), client.requests]).toEqual(["<p>All is well.</p>\n", []]);

  project.write({ "render.sh": script("echo changed") });
  await project.cli("reject", rejected.id);
  expect((await project.cli("approve", rejected.id)).stderr).toContain("cannot be approved");
  await project.cli("approve", "--job", "a");
  expect(client.accepted).toMatchObject([
    {
      kind: "result",
      title: "For a",
      text: "Rendered: All is well.\n",
      attachments: [{ name: "page.html" }],
    },
  ]);
  expect(project.read("page.html")).toBe("<p>All is well.</p>\n");
});

test("a failed render is retried without the model, and still has what prepare left", async () => {
  const project = await scenario({
    jobs: {
      a: {
        prepare: ["cp", "data.txt", "{{out}}"],
        render: ["./render.sh", "{{out}}"],
        deliver: { file: "out.md" },
      },
    },
    files: { "data.txt": "kept", "render.sh": script("exit 1") },
  });
  const failed = await project.json("run", "a");
  expect(failed.reason).toBe("render");
  project.write({ "render.sh": script('cat "$1/data.txt"') });
  await project.cli("retry", "--job", "a");
  expect([project.read("out.md"), project.model.requests.length]).toEqual(["kept\n", 1]);
});

test("a receiver that is down leaves the run queued for another try, with no alert yet", async () => {
  const client = await startReceiver(() => ({ status: 503 }));
  const project = await scenario({
    settings: { channels: { client: { type: "http", url: client.url } } },
    jobs: { hook: { ...webhookJob(), deliver: { channel: "client" } } },
  });
  const daemon = await project.start();
  await post(`${daemon.url}/hooks/hook`, fromGitHub({}));
  await project.runsBecome([{ status: "queued", reason: "delivery", result: "All is well." }]);
  await daemon.stop();
  expect(project.ops.requests).toEqual([]);
});

test("after a crash inside a command, the outcome is unknown and waits for a person", async () => {
  const project = await scenario({
    jobs: {
      hook: {
        ...webhookJob(),
        deliver: [
          ["./log.sh", "first"],
          ["./hang.sh", "second"],
        ],
      },
    },
    files: { "log.sh": log, "hang.sh": `${log}test -f pid || { echo $$ > pid; exec sleep 60; }\n` },
  });
  const daemon = await project.start();
  await post(`${daemon.url}/hooks/hook`, fromGitHub({}));
  await eventually(() => expect(project.read("pid")).toMatch(/\n/));
  await daemon.kill();
  await project.start();
  const [{ id }] = await project.runsBecome([
    { status: "failed", reason: "delivery", message: expect.stringContaining("outcome unknown") },
  ]);
  expect(isAlive(Number(project.read("pid")))).toBe(false);
  expect(stepsOf(project)).toHaveLength(2);

  await project.cli("retry", id);
  await project.runsBecome([{ status: "succeeded" }]);
  expect(stepsOf(project).map(([step]) => step)).toEqual(["first", "second", "second"]);
  expect(project.model.requests).toHaveLength(1);
});
