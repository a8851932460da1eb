// Faults that the real CLI cannot be made to show. It still runs, inside a shell script that misbehaves around it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundledClaude } from "../../src/agent/binary.ts";
import { runJob } from "../support/agent.ts";
import { isAlive } from "../support/processes.ts";

const CLAUDE = `${bundledClaude()} "$@"`;

async function runThrough(script, options = {}) {
  const files = { claude: `#!/bin/sh\n${script}\n` };
  const run = await runJob({ ...options, settings: { claude: "./claude" }, files });
  return { ...run, pid: () => readFileSync(join(run.request.folders.workdir, "pid"), "utf8").trim() };
}

/** Puts what `replacement` writes in the place of the result event, and ends there. */
const insteadOfResult = (replacement) => `
mkfifo out; exec 3<&0; ${CLAUDE} <&3 >out &
while IFS= read -r line; do
  case "$line" in *'"type":"result"'*) ${replacement}; exit;; esac
  printf '%s\\n' "$line"
done <out`;

test("one that exits at once fails the run at no cost, with its last words redacted", async () => {
  const { outcome, evidence } = await runThrough('echo "bad key $ANTHROPIC_API_KEY" >&2; exit 3');
  expect(outcome).toMatchObject({
    reason: "exit",
    message: expect.stringMatching(/code 3 before.*\nbad key \[redacted\]$/),
  });
  expect(evidence).toMatchObject({ prompted: false, usd: 0 });
});

test.each([
  ["exits 0 with no result", "true", /code 0 before it gave a result/],
  ["cuts its result short", `printf '%.200s' "$line"`, /code 0 before it gave a result/],
  ["is killed", "kill -9 $$", /SIGKILL, perhaps for using too much memory/],
])("one that %s fails the run, and the cost is unknown", async (_, replacement, message) => {
  const { outcome, evidence } = await runThrough(insteadOfResult(replacement));
  expect(outcome).toMatchObject({ reason: "exit", message: expect.stringMatching(message) });
  expect([evidence.prompted, evidence.usd]).toEqual([true, undefined]);
});

test("one that exits 1 after a good result fails the run", async () => {
  expect((await runThrough(`${CLAUDE}; exit 1`)).outcome.message).toMatch(/code 1 after its result/);
});

test("one that never answers the preflight meets the time limit", async () => {
  const { outcome, evidence } = await runThrough("exec sleep 300", { job: { limits: { time: "200ms" } } });
  expect(outcome).toMatchObject({ reason: "timeout", message: expect.stringContaining("still starting") });
  expect(evidence.usd).toBe(0);
});

test("one that ignores the interrupt is terminated, and the cost is unknown", async () => {
  const controller = new AbortController();
  const { outcome, evidence, pid } = await runThrough(insteadOfResult("echo $$ >pid; sleep 300"), {
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  expect([outcome.status, evidence.usd]).toEqual(["cancelled", undefined]);
  expect(isAlive(pid())).toBe(false);
});

test("one that stays after a good result is terminated, and the result stands", async () => {
  const { outcome, pid } = await runThrough(`echo $$ >pid; ${CLAUDE}; exec sleep 300`);
  expect(outcome.status).toBe("succeeded");
  expect(isAlive(pid())).toBe(false);
});

test("an orphan that holds stdout, has its own session and ignores SIGTERM is gone when the run ends", async () => {
  const { outcome, pid } = await runThrough(
    `(trap '' TERM; setsid sleep 300 & echo $! >pid); exec ${CLAUDE}`,
  );
  expect(outcome.status).toBe("succeeded");
  expect(isAlive(pid())).toBe(false);
});

test("after 200 MB of output the result is still read, and little is kept", async () => {
  const flood = "head -c 100000000 /dev/zero; echo; yes \"$(printf '%050000d' 0)\" | head -n 2000";
  const { outcome, evidence } = await runThrough(insteadOfResult(`${flood}; printf '%s\\n' "$line"`));
  expect(outcome.status).toBe("succeeded");
  expect(evidence.transcript.length).toBeLessThan(2.2 * 2 ** 20);
  expect(evidence.transcript).toContain('{"type":"cut","length":100000000}');
});
