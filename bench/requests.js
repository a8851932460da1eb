// What reaches the model, and how soon: runleash beside "the script", both with the real CLI and a scripted model.
import { EventEmitter, once } from "node:events";
import { chmodSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startDaemon } from "./support/daemon.js";
import { call, startModel } from "./support/model.js";
import { makeProject } from "./support/project.js";
import { alone, atMost, beside } from "./support/rows.js";
import { importSource } from "./support/source.js";
import { inTurns } from "./support/timing.js";
import { post, startWebhookServer, WEBHOOK } from "./support/webhooks.js";

const ROUNDS = 41;
const TASK = "Read notes.md and summarise it in one line.";
const NOTES = "The launch moves to March, since the supplier is late.";

/** What people write today: `claude -p` with the four well-known limits. The variable keeps it on loopback. */
const script = (claude) => `#!/bin/sh
cd site && CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 exec '${claude}' -p '${TASK}' --model sonnet \\
  --max-turns 12 --max-budget-usd 1 --allowedTools Read Grep Glob --settings '{"disableAllHooks":true}'
`;

export async function measure() {
  const heard = new EventEmitter();
  const { env } = await startModel((request) => {
    heard.emit(`turn ${request.turn}`, { ...request, at: performance.now() });
    return request.turn === 1 ? call("Read", { file_path: "notes.md" }) : "The launch is late.";
  });
  const files = { "task.md": TASK, "site/notes.md": NOTES };
  const sides = [await startRunleash({ files, env }), await startScript({ files, env })];

  async function exchange(runOnce) {
    await sleep(100);
    const requests = Promise.all([1, 2].map(async (turn) => (await once(heard, `turn ${turn}`))[0]));
    const began = performance.now();
    await runOnce();
    const [first, second] = await requests;
    if (!second.results[0].text.includes(NOTES)) throw new Error("The agent did not read the notes.");
    return { delay: first.at - began, bytes: first.bytes + second.bytes };
  }

  const bytes = await inTurns(sides, 1, async (side) => (await exchange(side)).bytes);
  const delays = await inTurns(sides, ROUNDS, async (side) => (await exchange(side)).delay);
  return [
    beside("Bytes sent to the model for a read-only task, against the script", bytes, atMost(0.25)),
    beside("Webhook to first model request, ms, against the script", delays, atMost(1)),
    alone("The same, ms more than the script", delays[0] - delays[1], atMost(50)),
  ];
}

/** Each side is a function that sends a webhook and waits for the run to end. */
async function startRunleash(contents) {
  const jobs = { bench: { on: { webhook: WEBHOOK }, workdir: "site" } };
  const daemon = await startDaemon(makeProject({ ...contents, jobs }));
  return async () => {
    const [ending] = await Promise.all([daemon.logs(/ turns?, /), post(daemon, "bench")]);
    if (!ending.includes("succeeded")) throw new Error(ending);
  };
}

async function startScript(contents) {
  const { bundledClaude } = await importSource("agent/binary.ts");
  const project = makeProject(contents);
  project.write("script.sh", script(bundledClaude()));
  chmodSync(project.path("script.sh"), 0o755);
  const server = await startWebhookServer(project, {
    "execute-command": project.path("script.sh"),
    "include-command-output-in-response": true,
  });
  return () => post(server, "bench");
}
