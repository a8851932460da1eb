import { createReadStream } from "node:fs";
import { extname } from "node:path";
import { badFile } from "../../errors.ts";
import { commandLog } from "../../log.ts";
import { isAnyDaemonRunning } from "../../operations/cluster.ts";
import { runNow } from "../../operations/run-now.ts";
import { describeRun } from "../../operations/runs.ts";
import { withRuntime } from "../../operations/session.ts";
import { followersOf } from "../../queue/followers.ts";
import type { StoredFile } from "../../store/files.ts";
import { reportEndings, withProgress } from "../foreground.ts";
import { type Options, print, printAside, printJson, styled } from "../output.ts";

const LARGEST_INPUT_MB = 25;

interface RunOptions extends Options {
  item?: string;
  input?: string;
  date?: string;
  deliver: boolean;
  rehearse?: boolean;
}

export async function run(options: RunOptions, job: string): Promise<void> {
  const { directory, item, date, deliver, rehearse, json } = options;
  const input = options.input === undefined ? undefined : await readInput(options.input);
  const mode = rehearse ? "rehearsal" : deliver ? "real" : "preview";
  await withRuntime(directory, commandLog(), async (runtime) => {
    if (rehearse)
      printAside(
        styled(
          "cyan",
          "Rehearsal: the real CLI and guard, with a scripted model. Nothing is spent or delivered.",
        ),
      );
    const ended = await withProgress((foreground) =>
      runNow(runtime, { job, item, input, date, mode }, foreground),
    );
    const runs = [];
    for (const { id } of ended) runs.push(await describeRun(runtime.db, id));
    if (json) printJson(runs.length === 1 ? runs[0] : runs);
    for (const { status, item, rendered, result } of json ? [] : runs) {
      if (status !== "succeeded" && status !== "awaiting_approval") continue;
      if (runs.length > 1) print(styled("dim", `==> ${item} <==`));
      print((rendered ?? result ?? "").trimEnd());
    }
    reportEndings(runs);
    const followers = followersOf(runtime.project, job).map(({ name }) => name);
    const hasQueued =
      mode === "real" && followers.length > 0 && runs.some(({ status }) => status === "succeeded");
    if (hasQueued && !(await isAnyDaemonRunning(runtime)))
      printAside(`Queued until \`runleash start\`, since no daemon is running: ${followers.join(", ")}.`);
    const withFiles = runs.find(({ files }) => files.length > 0);
    if (withFiles && !json)
      printAside(styled("dim", `To look at a run's files: runleash show ${withFiles.id} --save FOLDER`));
  });
}

async function readInput(file: string): Promise<StoredFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > LARGEST_INPUT_MB * 2 ** 20) throw new Error(`larger than ${LARGEST_INPUT_MB} MB`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw badFile(`--input ${file}`, error);
  }
  // The name is outside text too: only a plain extension is kept.
  const extension = /^\.[a-z0-9]{1,8}$/.exec(extname(file).toLowerCase())?.[0] ?? ".txt";
  return { name: `input${extension}`, content: Buffer.concat(chunks) };
}
