import { importState } from "../../cluster/import.ts";
import { forgetNode } from "../../cluster/roster.ts";
import { loadProjectBase } from "../../config/project-base.ts";
import { UsageError } from "../../errors.ts";
import { commandLog } from "../../log.ts";
import { withRuntime } from "../../operations/session.ts";
import type { Runtime } from "../../runtime.ts";
import { type Options, print } from "../output.ts";

export async function copy({ directory }: Options): Promise<void> {
  const { rows, kept } = await inCluster(directory, importState);
  const total = Object.values(rows).reduce((sum, count) => sum + count);
  print(`Copied ${total} rows into PostgreSQL, ${rows.runs} of them runs. The SQLite file is now ${kept}.`);
}

export async function forget({ directory }: Options, node: string): Promise<void> {
  await inCluster(directory, (runtime) => forgetNode(runtime, node));
  print(`Forgot ${node}. It joins again if it is started.`);
}

function inCluster<Result>(directory: string, work: (runtime: Runtime) => Promise<Result>): Promise<Result> {
  if (!loadProjectBase(directory).settings.database)
    throw new UsageError(
      "This project has no cluster. Add `database: { env: DATABASE_URL }` to runleash.yaml.",
    );
  return withRuntime(directory, commandLog(), work);
}
