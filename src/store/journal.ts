import type { Selectable } from "kysely";
import type { ToolCall } from "../verdict/evidence.ts";
import type { Db } from "./db.ts";
import { isRehearsal, type Run } from "./runs.ts";
import type { ToolCallsTable } from "./tables.ts";

export type JournalRow = Selectable<ToolCallsTable>;

export interface JournalFilter {
  job?: string | undefined;
  run?: string | undefined;
  since?: number | undefined;
}

const PAGE = 2000;

export async function addToolCall(
  db: Db,
  run: Run,
  session: string | undefined,
  { at, tool, outcome }: ToolCall,
): Promise<void> {
  const { id, job, item, mode } = run;
  await db
    .insertInto("tool_calls")
    .values({ at, run: id, job, item, session, tool, outcome, rehearsal: Number(isRehearsal(mode)) })
    .execute();
}

/** Oldest first, a page at a time. */
export async function* readToolCalls(
  db: Db,
  { job, run, since }: JournalFilter,
): AsyncGenerator<JournalRow[]> {
  let query = db.selectFrom("tool_calls").selectAll().orderBy("seq").limit(PAGE);
  if (job) query = query.where("job", "=", job);
  if (run) query = query.where("run", "=", run);
  if (since) query = query.where("at", ">=", since);
  let page: JournalRow[] = [];
  do {
    page = await query.where("seq", ">", page.at(-1)?.seq ?? 0).execute();
    yield page;
  } while (page.length === PAGE);
}
