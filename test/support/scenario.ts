import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, runleash, runleashJson, startDaemon, storedRuns } from "./cli.ts";
import { testModel } from "./model.ts";
import { projectFolder, writeFiles } from "./project.ts";
import { startReceiver } from "./receiver.ts";

/** A project used through the built binary, with the real CLI, a scripted model and an alert channel called `ops`. */
export async function scenario({ replies = ["All is well."], settings = {}, env: more = {}, ...contents }) {
  const model = await testModel(...replies);
  const ops = await startReceiver();
  const channels = { ops: { type: "http", url: ops.url }, ...settings.channels };
  const folder = projectFolder({ ...contents, settings: { ...settings, channels } });
  const env = { ...model.env, ...more };
  return {
    folder,
    model,
    ops,
    env,
    cli: (...args) => runleash(folder, args, { env }),
    json: (...args) => runleashJson(folder, args, { env }),
    start: () => startDaemon(folder, { env }),
    write: (files) => writeFiles(folder, files),
    read: (file) => (existsSync(join(folder, file)) ? readFileSync(join(folder, file), "utf8") : undefined),
    runs: () => storedRuns(folder, env),
    /** Waits until the runs, oldest first, match. */
    runsBecome: (expected) =>
      eventually(async () => {
        const runs = await storedRuns(folder, env);
        expect(runs).toMatchObject(expected);
        return runs;
      }),
    alertsBecome: (expected) => eventually(() => expect(ops.accepted).toMatchObject(expected)),
  };
}

/** A reply that the test gives when it chooses: `asked` resolves at the model's first request. */
export function heldReply() {
  const held = {};
  held.asked = new Promise((resolve) => Object.assign(held, { noteAsked: resolve }));
  const answer = new Promise((resolve) => Object.assign(held, { give: resolve }));
  held.reply = () => {
    held.noteAsked();
    return answer;
  };
  return held;
}

export function script(body) {
  return `#!/bin/sh\n${body}\n`;
}
