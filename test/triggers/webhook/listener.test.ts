import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loadProject } from "../../../src/config/project.ts";
import { addEvents } from "../../../src/store/events.ts";
import { pruneWebhookRecords } from "../../../src/store/webhook-log.ts";
import { DAY } from "../../../src/time.ts";
import { startWebhooks } from "../../../src/triggers/webhook/listener.ts";
import { testRuntime, writeFiles } from "../../support/project.ts";
import { jam } from "../../support/store.ts";
import { fromGitHub, hmac, SECRET, testListener, webhookJob } from "../../support/webhooks.ts";

const problems = async (hooks) => (await hooks.signals()).filter(({ kind }) => kind === "problem");

describe("accepting", () => {
  test("a delivery is in the store, and the queue is woken, by the time of its 200", async () => {
    const hooks = await testListener();
    const woken = vi.fn();
    hooks.runtime.nudges.on("queued", woken);
    const answer = await hooks.post(fromGitHub({ action: "opened" }));
    expect(answer).toMatchObject({ status: 200, outcome: "accepted" });
    expect(await hooks.runs()).toMatchObject([
      { id: answer.run, job: "hook", trigger: "webhook", status: "queued", summary: "github issues.opened" },
    ]);
    expect(woken).toHaveBeenCalledOnce();
  });

  test("each event keeps its own payload, byte for byte", async () => {
    const hooks = await testListener();
    const bodies = ['{ "a" :"🙂 \\u001B"  }\n', '{"id":820982911946154508}', "[1.10]"];
    for (const body of bodies) await hooks.post(fromGitHub(body));
    expect(await hooks.inputs()).toEqual(bodies.map((text) => ({ name: "input.json", text })));
  });

  test.each([
    ["payload=%7B%22id%22%3A+820982911946154508%7D", "input.json", '{"id": 820982911946154508}'],
    ["text=caf%C3%A9+now&tag=a&tag=b", "input.json", '{"text":"café now","tag":["a","b"]}'],
    ["payload=words", "input.json", '{"payload":"words"}'],
    ["__proto__=x", "input.json", '{"__proto__":"x"}'],
    ['\uFEFF{"a":1}', "input.json", '{"a":1}'],
    ["disk=90% on db 1", "input.txt", "disk=90% on db 1"],
    ["<order/>", "input.txt", "<order/>"],
    ["", "input.txt", ""],
  ])("the body %j is stored as %s", async (body, name, text) => {
    const hooks = await testListener();
    await hooks.post(fromGitHub(body));
    expect(await hooks.inputs()).toEqual([{ name, text }]);
  });

  test("either secret works while one is rotated", async () => {
    const hooks = await testListener({ secret: ["the-new-secret", SECRET] });
    const signedWith = (secret, body) =>
      hooks.post(fromGitHub(body, { "x-hub-signature-256": `sha256=${hmac(body, "hex", secret)}` }));
    expect((await signedWith("the-new-secret", "1")).reason).toBe("accepted");
    expect((await signedWith(SECRET, "2")).reason).toBe("accepted");
    expect((await signedWith("a-third-secret", "3")).reason).toBe("bad_signature");
  });

  test.each([undefined, "sha256=abc", "é".repeat(64), `sha256=${"é".repeat(64)}`])(
    "the signature %s gets a 401, and the real delivery still runs",
    async (signature) => {
      const hooks = await testListener();
      const real = fromGitHub({ n: 1 }, { "x-github-delivery": "1" });
      const headers = { "x-github-delivery": "1", ...(signature && { "x-hub-signature-256": signature }) };
      expect((await hooks.post({ ...real, headers })).status).toBe(401);
      expect(await hooks.runs()).toEqual([]);
      expect((await hooks.post(real)).reason).toBe("accepted");
    },
  );
});

describe("duplicates", () => {
  test("twenty at once, and one more after a restart, are one run", async () => {
    const hooks = await testListener();
    const answers = await Promise.all(Array.from({ length: 20 }, () => hooks.post(fromGitHub({ n: 1 }))));
    await hooks.restart();
    answers.push(await hooks.post(fromGitHub({ n: 1 })));
    const [run, ...others] = await hooks.runs();
    expect(others).toEqual([]);
    expect(answers.filter(({ reason }) => reason === "accepted")).toHaveLength(1);
    for (const answer of answers) expect(answer).toMatchObject({ status: 200, run: run.id });
  });

  test("a replay with other unsigned headers is one, years later too", async () => {
    const hooks = await testListener();
    await hooks.post(fromGitHub({ n: 1 }, { "x-github-delivery": "1" }));
    await pruneWebhookRecords(hooks.runtime.db, Date.now() + 3650 * DAY);
    const replay = fromGitHub({ n: 1 }, { "x-github-delivery": "2", "x-github-event": "push" });
    expect((await hooks.post(replay)).reason).toBe("duplicate");
  });

  test("two jobs each run for the same delivery", async () => {
    const hooks = await testListener({}, { jobs: { other: webhookJob() } });
    for (const job of ["hook", "other"]) await hooks.post(fromGitHub({ n: 1 }), job);
    expect((await hooks.runs()).map(({ job }) => job)).toEqual(["hook", "other"]);
  });
});

describe("turning deliveries away", () => {
  test("a full backlog gives 503 and one alert; the redelivery runs once there is room", async () => {
    const hooks = await testListener({ backlog: 3 }, { jobs: { other: webhookJob() } });
    const requests = [1, 2, 3, 4, 5, 6].map((n) => fromGitHub({ n }));
    const answers = await Promise.all(requests.map((request) => hooks.post(request)));
    const refused = answers.filter(({ status }) => status === 503);
    expect(refused.map(({ headers }) => headers.get("retry-after"))).toEqual(["60", "60", "60"]);
    expect(await problems(hooks)).toMatchObject([{ subject: "webhook:hook", cause: "backlog_full" }]);
    expect((await hooks.post(requests[0], "other")).status).toBe(200);
    const stored = requests[answers.findIndex(({ status }) => status === 200)];
    expect((await hooks.post(stored)).reason).toBe("duplicate");

    await hooks.runtime.db.updateTable("runs").set({ status: "succeeded" }).execute();
    expect((await hooks.post(requests[answers.indexOf(refused[0])])).reason).toBe("accepted");
    expect((await hooks.signals()).at(-1)).toEqual({ kind: "recovery", subject: "webhook:hook" });
  });

  test("the backlog counts events, and those that another process stored", async () => {
    const jobs = { hook: { ...webhookJob({ backlog: 4 }), for_each: "items.yaml" } };
    const hooks = await testListener({}, { jobs, files: { "items.yaml": ["a", "b", "c"] } });
    await hooks.post(fromGitHub({ n: 1 }));
    const event = { job: hooks.runtime.project.jobs.get("hook"), trigger: "webhook", summary: "" };
    await addEvents(hooks.runtime.db, [event, event]);
    expect((await hooks.post(fromGitHub({ n: 2 }))).reason).toBe("accepted");
    expect((await hooks.post(fromGitHub({ n: 3 }))).reason).toBe("backlog_full");
  });

  test("a failing store gives 503 and an alert that needs no store; the redelivery runs", async () => {
    const hooks = await testListener();
    const { db, nudges } = hooks.runtime;
    const unstorable = vi.fn();
    nudges.on("unstorable", unstorable);
    const mends = [await jam(db, "runs", "summary"), await jam(db, "signals", "signal")];
    for (const n of [1, 2]) {
      const answer = await hooks.post(fromGitHub({ n }));
      expect([answer.status, answer.headers.get("retry-after")]).toEqual([503, "60"]);
    }
    await expect
      .poll(() => unstorable.mock.calls)
      .toMatchObject([[{ kind: "problem", cause: "store_failing" }]]);
    for (const mend of mends) await mend();
    expect((await hooks.post(fromGitHub({ n: 1 }))).reason).toBe("accepted");
  });

  test.each([{}, { HOOK_SECRET: "" }])(
    "with the environment %j, only that job accepts nothing",
    async (env) => {
      const jobs = { other: webhookJob() };
      const hooks = await testListener({ secret: [SECRET, { env: "HOOK_SECRET" }] }, { jobs, env });
      const answer = await hooks.post(fromGitHub({ n: 1 }));
      expect(answer).toMatchObject({ status: 503, reason: "no_secret" });
      expect(answer.text).not.toContain("HOOK_SECRET");
      expect(await problems(hooks)).toMatchObject([
        { detail: expect.stringContaining("HOOK_SECRET is not set") },
      ]);
      expect((await hooks.post(fromGitHub({ n: 1 }), "other")).reason).toBe("accepted");
    },
  );

  test("a secret's file that appears is used at once, and ends the incident", async () => {
    const hooks = await testListener({ secret: { file: "secret.txt" } });
    writeFiles(hooks.runtime.project.root, { "secret.txt": `${SECRET}\r\n` });
    expect((await hooks.post(fromGitHub({ n: 1 }))).reason).toBe("accepted");
    const news = (await hooks.signals()).filter(({ subject }) => subject === "webhook-secret:hook");
    expect(news.map(({ kind }) => kind)).toEqual(["problem", "recovery"]);
  });

  test("a reload takes effect at once: a broken job gets 503, a removed webhook 404", async () => {
    const hooks = await testListener();
    const statusWith = async (job) => {
      writeFiles(hooks.runtime.project.root, { "jobs/hook.yaml": { prompt: "prompts/task.md", ...job } });
      hooks.runtime.project = loadProject(hooks.runtime.project.root, {});
      return (await hooks.post(fromGitHub({ n: 1 }))).status;
    };
    expect(await statusWith({ ...webhookJob(), typo: 1 })).toBe(503);
    expect(await statusWith({})).toBe(404);
    expect(await statusWith(webhookJob({ secret: "another-secret" }))).toBe(401);
    expect(await statusWith(webhookJob())).toBe(200);
  });
});

test("/healthz says what is wrong", async () => {
  const health = vi.fn().mockResolvedValueOnce(undefined).mockResolvedValueOnce("the scheduler is stuck");
  const hooks = await testListener({}, { health });
  expect((await fetch(`${hooks.url()}/healthz`)).status).toBe(200);
  const sick = await fetch(`${hooks.url()}/healthz`);
  expect([sick.status, await sick.text()]).toEqual([503, "the scheduler is stuck\n"]);
});

test("a port in use is refused with the fix", async () => {
  const first = await startWebhooks(await testRuntime(), {});
  onTestFinished(() => first.stop());
  const second = await testRuntime({ settings: { listen: new URL(first.url).host } });
  await expect(startWebhooks(second, {})).rejects.toThrow(/already in use.*Set `listen`/);
});
