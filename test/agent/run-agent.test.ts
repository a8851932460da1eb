import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { longestReply } from "../../src/agent/environment.ts";
import { runJob } from "../support/agent.ts";
import { call, costing, never } from "../support/model.ts";

const glob = call("Glob", { pattern: "*" });
const write = (path) => call("Write", { file_path: path, content: "new" });

describe("a good run", () => {
  test("gives its answer, cost, turns, calls and transcript, and reports progress on the way", async () => {
    const progress = [];
    const { outcome, evidence, model } = await runJob({
      job: { context: "rules.md" },
      files: { "rules.md": "\uFEFFWrite in French.\r\n" },
      turns: [
        { ...glob, usage: costing(0.02) },
        { text: "Rien.", usage: costing(0.03) },
      ],
      onProgress: (step) => progress.push(step),
    });
    expect(outcome).toEqual({ status: "succeeded" });
    expect(evidence).toMatchObject({ answer: "Rien.", turns: 2, exitCode: 0, wrote: false, prompted: true });
    expect(evidence.usd).toBeCloseTo(0.05);
    expect(progress.flatMap(({ toolCall }) => toolCall ?? [])).toEqual([
      { at: expect.any(Number), tool: "Glob", outcome: "ok" },
    ]);
    expect(progress.at(-1)).toEqual({ session: evidence.session, turns: 2, usd: evidence.usd });
    expect(JSON.parse(evidence.transcript.trim().split("\n").at(-1)).type).toBe("result");
    const [first] = model.requests;
    expect(first.tools.sort()).toEqual(["Glob", "Grep", "Read"]);
    expect(first.system).toMatch(/GAVE UP.*NOTHING TO REPORT.*\n\nWrite in French\.$/s);
    expect(first.body.max_tokens).toBe(longestReply(1));
  });

  test("takes a 300 KB prompt that starts like a flag, whole", async () => {
    const prompt = `--dangerously-skip-permissions ${"word ".repeat(60_000)}end`;
    expect((await runJob({ prompt })).model.requests[0].text).toContain(prompt);
  });

  test("takes a prompt that starts like a command as text", async () => {
    expect((await runJob({ prompt: "/cost" })).evidence.answer).toBe("Done.");
  });

  test("joins an answer that the limit on a reply's length cut in two", async () => {
    const { evidence } = await runJob({
      turns: [{ text: "First half, ", stopReason: "max_tokens" }, "second half."],
    });
    expect(evidence.answer).toBe("First half, second half.");
  });

  test("may quote a limit, a login error and the marker", async () => {
    const text = 'The log says "Not logged in", "You\'ve hit your limit" and:\n> GAVE UP: no data';
    expect((await runJob({ turns: [text] })).outcome).toEqual({ status: "succeeded" });
  });

  test("warns when the CLI falls back to another model", async () => {
    let requests = 0;
    const { outcome, warnings } = await runJob({ turns: [() => (requests++ ? "Done." : { status: 403 })] });
    expect(outcome.status).toBe("succeeded");
    expect(warnings).toEqual([expect.stringMatching(/refused sonnet.*went on with claude-/)]);
  });
});

describe("a run that the CLI calls a success", () => {
  test("fails on an empty answer, whatever was said on the way", async () => {
    const { outcome, evidence } = await runJob({ turns: [{ ...glob, text: "Let me look." }, {}] });
    expect(evidence.exitCode).toBe(0);
    expect(outcome.reason).toBe("empty");
  });

  test("fails on a denied write, names it, and keeps the text", async () => {
    const { outcome, evidence } = await runJob({
      job: { tools: "Write(docs/**)" },
      turns: [write("a.md"), "Written!"],
    });
    expect(outcome).toMatchObject({ reason: "tool_denied", message: expect.stringContaining("Write") });
    expect(evidence).toMatchObject({ exitCode: 0, answer: "Written!", wrote: false, editedFiles: [] });
  });

  test("fails on a call to a hidden tool, which the CLI does not count as a denial", async () => {
    const { outcome, evidence } = await runJob({ turns: [call("Bash", { command: "ls" }), "Listed!"] });
    expect(evidence.transcript).toContain('"permission_denials":[]');
    expect(outcome.reason).toBe("tool_denied");
  });

  test("fails on a denied read, or only warns if another read worked", async () => {
    const denied = call("Read", { file_path: ".env" });
    expect((await runJob({ turns: [denied, "Fine."] })).outcome.reason).toBe("tool_denied");
    expect(await runJob({ turns: [denied, glob, "Fine."] })).toMatchObject({
      outcome: { status: "succeeded" },
      warnings: ["The guard denied a call to Read."],
    });
  });
});

describe("Edit", () => {
  test("reaches its scope and nothing else, in a folder with an odd name", async () => {
    const paths = [
      "docs/a/b.md",
      "out.md",
      "a.json",
      "sub/out.md",
      "sub/a.json",
      "sub/docs/c.md",
      "docs/keep.md",
    ];
    const { evidence, request } = await runJob({
      job: {
        workdir: "my [site] (1), x",
        tools: ["Edit(docs/)", "Edit(./out.md)", "Edit(*.json)"],
        deny: "Write(keep.md)",
      },
      turns: [{ calls: paths.flatMap((path) => write(path).calls) }, "Done."],
    });
    const { workdir } = request.folders;
    expect(paths.filter((path) => existsSync(join(workdir, path)))).toEqual(paths.slice(0, 3));
    expect(evidence.editedFiles).toEqual(paths.slice(0, 3).map((path) => join(workdir, path)));
    expect(evidence.wrote).toBe(true);
  });

  test("never reaches the inputs", async () => {
    const { outcome, request } = await runJob({
      job: { tools: ["Read", "Edit"], trusted: true },
      turns: [write("../inputs/planted.txt"), write("deep/mine.txt"), "Done."],
    });
    expect(outcome.reason).toBe("tool_denied");
    expect(readdirSync(request.folders.inputs)).toEqual([]);
    expect(readFileSync(join(request.folders.workdir, "deep/mine.txt"), "utf8")).toBe("new");
  });
});

describe("limits", () => {
  test("the turn cap allows that many requests", async () => {
    const { outcome, evidence, model } = await runJob({ job: { limits: { turns: 3 } }, turns: [glob] });
    expect(outcome.reason).toBe("max_turns");
    expect([model.requests.length, evidence.turns]).toEqual([3, 3]);
  });

  test("the turn cap holds for the requests that the CLI makes unasked", async () => {
    const cut = { text: "And", stopReason: "max_tokens" };
    const { outcome, model } = await runJob({ job: { limits: { turns: 1 } }, turns: [cut, never] });
    expect(outcome.reason).toBe("max_turns");
    expect(model.requests.length).toBeLessThanOrEqual(2);
  });

  test("the dollar cap stops after the request that passes it, and the overshoot is known", async () => {
    const { outcome, evidence } = await runJob({
      job: { limits: { usd: 0.1 } },
      turns: [{ ...glob, usage: costing(0.04) }],
    });
    expect(outcome.reason).toBe("max_budget");
    expect(evidence.usd).toBeCloseTo(0.12);
  });

  test("a silent model meets the time limit, and the cost is known", async () => {
    const { outcome, evidence } = await runJob({
      job: { limits: { time: "3s" } },
      turns: [{ ...glob, usage: costing(0.07) }, never],
    });
    expect(outcome.reason).toBe("timeout");
    expect(evidence.usd).toBeCloseTo(0.07);
  });

  test("a cancelled run's cost is known, as it was while it ran", async () => {
    const controller = new AbortController();
    const { outcome, evidence } = await runJob({
      signal: controller.signal,
      turns: [{ ...glob, usage: costing(0.07) }, never],
      onProgress: ({ usd }) => usd === 0.07 && controller.abort(),
    });
    expect(outcome.status).toBe("cancelled");
    expect(evidence.usd).toBeCloseTo(0.07);
  });

  test("a run that is cancelled before its prompt costs nothing", async () => {
    const controller = new AbortController();
    const { outcome, evidence, model } = await runJob({
      signal: controller.signal,
      beforePrompt: async () => controller.abort(),
    });
    expect(outcome.status).toBe("cancelled");
    expect(evidence).toMatchObject({ prompted: false, usd: 0 });
    expect(model.requests).toEqual([]);
  });
});

describe("a repair", () => {
  const review = async ({ answer }) => `"${answer}" will not do.`;

  test("is asked for once, and adds to the run's turns and dollars", async () => {
    const reviewed = [];
    const { evidence, model } = await runJob({
      turns: [{ text: "One", usage: costing(0.1) }, { text: "Two", usage: costing(0.2) }, "Three"],
      review: (evidence) => reviewed.push(evidence.answer) && review(evidence),
    });
    expect(reviewed).toEqual(["One", "Two"]);
    expect(model.requests.at(-1).text).toContain('"One" will not do.');
    expect(evidence).toMatchObject({ answer: "Two", turns: 2 });
    expect(evidence.usd).toBeCloseTo(0.3);
  });

  test("gets only the turns that are left, though the CLI starts to count again", async () => {
    const { outcome, evidence } = await runJob({
      job: { limits: { turns: 3 } },
      turns: [glob, "One", glob, never],
      review,
    });
    expect(outcome.reason).toBe("max_turns");
    expect(evidence).toMatchObject({ turns: 3, usd: 0 });
  });

  test("is not asked for when no turn is left", async () => {
    const { model, evidence } = await runJob({ job: { limits: { turns: 1 } }, turns: ["One"], review });
    expect(model.requests).toHaveLength(1);
    expect(evidence.answer).toBe("One");
  });
});

describe("an error of the API", () => {
  const login = { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "dummy-login-token" };
  const limit = {
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
  };
  const reset = { "anthropic-ratelimit-unified-reset": "4000000000" };

  test.each([
    ["a wrong key", { status: 401 }, {}, { reason: "auth" }, /working key in ANTHROPIC_API_KEY/],
    ["an expired login", { status: 401 }, login, { reason: "auth" }, /setup-token/],
    [
      "no credit",
      { status: 400, message: "Your credit balance is too low" },
      {},
      { reason: "quota" },
      /Add credit/,
    ],
    [
      "a plan limit",
      { status: 429, headers: { ...limit, ...reset } },
      login,
      { reason: "quota", retryAt: 4e12 },
      /2096-10-02 07:06 UTC/,
    ],
    [
      "a plan limit with no reset time",
      { status: 429, headers: limit },
      login,
      { reason: "quota" },
      /usage limit/,
    ],
    ["throttling of a login", { status: 429 }, login, { reason: "api", transient: true }, /busy/],
    ["throttling of a key", { status: 429 }, {}, { reason: "api", transient: true }, /busy/],
    ["overload", { status: 529 }, {}, { reason: "api", transient: true }, /529/],
    ["an unknown model", { status: 404 }, {}, { reason: "api" }, /`model` in jobs\/task.yaml/],
    [
      "a prompt that is too long",
      { status: 400, message: "prompt is too long" },
      {},
      { reason: "api" },
      /size of its inputs/,
    ],
  ])("%s", async (_, reply, env, expected, message) => {
    const { outcome, evidence } = await runJob({ turns: [reply], env });
    expect(outcome).toEqual({ status: "failed", ...expected, message: expect.stringMatching(message) });
    expect(evidence).toMatchObject({ usd: 0, turns: 0, ending: { subtype: "success", isError: true } });
  });

  test("a wrong key is not tried ten times", async () => {
    const { outcome, model } = await runJob({
      turns: [{ status: 401 }],
      env: { CLAUDE_CODE_MAX_RETRIES: "" },
    });
    expect(outcome.reason).toBe("auth");
    expect(model.requests.length).toBeLessThan(4);
  });

  test("one that passes within the run leaves no mark", async () => {
    let requests = 0;
    const turns = [() => (requests++ ? "Done." : { status: 529 })];
    const { outcome } = await runJob({ turns, env: { CLAUDE_CODE_MAX_RETRIES: "" } });
    expect(outcome).toEqual({ status: "succeeded" });
  });
});
