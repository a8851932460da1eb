import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { step as stepSchema } from "../../src/config/step-schema.ts";
import { describeStepFailure, runStep } from "../../src/process/step.ts";
import { isAlive } from "../support/processes.ts";
import { testProject } from "../support/project.ts";

async function run(written, { files, env, ...context } = {}) {
  const step = stepSchema.parse(written);
  const project = testProject({ files, env });
  const { signal } = new AbortController();
  const result = await runStep(step, { project, values: {}, tag: randomUUID(), signal, ...context });
  return { ...result, project, text: result.stdout.toString(), failure: describeStepFailure(step, result) };
}

test("a value stays one argument, whatever it holds", async () => {
  const values = { "item.note": "a b; $(id) {{job}}" };
  const { text, exitCode } = await run(["printf", "[%s]", "{{item.note}}"], { values });
  expect([text, exitCode]).toEqual(["[a b; $(id) {{job}}]", 0]);
});

test("a step sees its own env and none of the daemon's", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "the-daemons-key");
  onTestFinished(() => vi.unstubAllEnvs());
  const { text } = await run(
    { run: ["env"], env: { TOKEN: { env: "TOKEN_{{item.name}}" }, WHO: "{{item.name}}" } },
    { env: { TOKEN_a: "token-{{of}}-a", TOKEN_b: "token-of-b" }, values: { "item.name": "a" } },
  );
  expect(text.split("\n")).toEqual(expect.arrayContaining(["TOKEN=token-{{of}}-a", "WHO=a"]));
  expect(text).not.toMatch(/token-of-b|the-daemons-key/);
});

test("a script finds runleash and node under a PATH that has neither", async () => {
  const files = { "s.sh": "#!/bin/sh\nset -e\nrunleash --help\nnode -p 6*7\n" };
  const { text } = await run({ run: ["./s.sh"], env: { PATH: "/nowhere" } }, { files });
  expect(text).toMatch(/Usage: runleash.*\n42\n$/s);
});

test("a relative program is the project's, even in another cwd", async () => {
  const files = { "s.sh": "#!/bin/sh\npwd; cat", "site/s.sh": "#!/bin/sh\necho planted" };
  const { text, project } = await run({ run: ["./s.sh"], cwd: "site" }, { files, input: "fed" });
  expect(text).toBe(`${join(project.root, "site")}\nfed`);
});

test("a step that exits unread input and leaves a child on stdout still ends", async () => {
  const { text, exitCode } = await run(["sh", "-c", "sleep 300 & echo $!"], { input: "x".repeat(1e6) });
  expect([exitCode, isAlive(Number(text))]).toEqual([0, false]);
});

test.each([
  [["no-such-program"], /is not on the PATH/],
  [["./missing.sh"], /there is no .*missing\.sh/],
  [["./plain.txt"], /chmod \+x/],
  [["./crlf.sh"], /ends in CRLF/],
  [{ run: ["true"], cwd: "nowhere" }, /nowhere, is not a folder/],
  [{ run: ["true"], env: { A: { env: "UNSET" } } }, /UNSET is not set/],
  [{ run: ["sh", "-c", "trap 'exit 0' TERM; sleep 300 & wait"], timeout: "100ms" }, /within 100ms/],
  [["yes"], /more than 32 MB/],
  [["sh", "-c", "kill -KILL $$"], /too much memory/],
])("%j has a problem and no exit code", async (step, problem) => {
  const result = await run(step, { files: { "plain.txt": "text", "crlf.sh": "#!/bin/sh\r\ntrue\r\n" } });
  expect(result).toMatchObject({ exitCode: undefined, problem: expect.stringMatching(problem) });
});

test.each([AbortSignal.abort, () => AbortSignal.timeout(100)])("an abort interrupts (%#)", async (abort) => {
  expect((await run(["sleep", "300"], { signal: abort() })).problem).toBe("was interrupted");
});

test("a failure quotes the end of stderr, without secrets", async () => {
  const { failure, stderr } = await run(
    { run: ["sh", "-c", "seq 200000 >&2; echo bad $T >&2; exit 4"], env: { T: { env: "T" } } },
    { env: { T: "a-long-secret" } },
  );
  expect(failure).toMatch(/exited with code 4\n.*200000\nbad \[redacted\]$/s);
  expect(stderr.length).toBeLessThan(100_000);
});
