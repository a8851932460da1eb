import { hash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { toMicros } from "../money.ts";
import { redact } from "../redaction.ts";
import { transact } from "../store/db.ts";
import { replaceFiles } from "../store/files.ts";
import { settleRun } from "../store/ledger.ts";
import { recordWrittenFiles } from "../store/written-files.ts";
import type { Evidence } from "../verdict/evidence.ts";
import { type RunContext, stillOurs } from "./context.ts";
import { expectedFiles } from "./expectations.ts";
import { readFolder } from "./folder-files.ts";

interface Verdict {
  usd: number;
  warnings: string[];
  hasResult: boolean;
}

/** Stores the session's cost and all that later stages need in one step, so that a result is never paid for twice. */
export async function recordSession(
  context: RunContext,
  evidence: Evidence,
  { usd, warnings, hasResult }: Verdict,
): Promise<void> {
  const { job, run, folders, values } = context;
  const answer = Buffer.from(redact(evidence.answer ?? ""));
  await writeFile(values.result, answer);
  const files = {
    result: answer.length > 0 ? [{ name: basename(values.result), content: answer }] : [],
    transcript: [{ name: "transcript.jsonl", content: Buffer.from(evidence.transcript) }],
    out: hasResult ? await readFolder(folders.out) : [],
    work: hasResult && !job.workdir ? await readFolder(folders.workdir, expectedFiles(context)) : [],
  };
  const edited = job.workdir ? await hashEditedFiles(context, evidence.editedFiles) : [];
  context.run = await transact(context.db, async (db) => {
    const settled = await settleRun(db, run, toMicros(usd), {
      ...(hasResult && { stage: "render", retries: 0 }),
      // A session that was cut short may have done more than its evidence shows.
      may_write: Number(evidence.wrote || (context.signal.aborted && run.may_write === 1)),
      turns: evidence.turns,
      exit_code: evidence.exitCode ?? null,
      session: evidence.session ?? null,
      warnings: redact(JSON.stringify(warnings)),
    });
    for (const kind of ["result", "transcript", "out", "work"] as const)
      await replaceFiles(db, run.id, kind, files[kind]);
    await recordWrittenFiles(db, edited);
    return stillOurs(settled);
  });
}

async function hashEditedFiles({ run }: RunContext, paths: string[]) {
  const hashed = [];
  for (const path of new Set(paths)) {
    const content = await readFile(path).catch(() => undefined);
    if (content)
      hashed.push({
        path,
        hash: hash("sha256", content),
        job: run.job,
        depth: run.depth,
        at: Date.now(),
      });
  }
  return hashed;
}
