import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { AgentInput } from "../agent/request.ts";
import { placeholdersIn } from "../config/placeholders.ts";
import type { Trigger } from "../store/tables.ts";
import type { RunContext } from "./context.ts";

const INPUT_LABELS: Record<Trigger, string> = {
  manual: "the input given for this run",
  cron: "the input",
  watch: "the list of changed files",
  webhook: "the webhook's body",
  after: "the earlier job's result",
};

/** The files that the agent is told of. The last result is one only for a prompt that asks for it. */
export async function listInputs(
  { run, values, folders }: RunContext,
  promptTemplate: string,
): Promise<AgentInput[]> {
  const wantsPrevious = placeholdersIn(promptTemplate).some(({ name }) => name === "previous");
  const copies = await readdir(join(folders.inputs, "files"), { recursive: true }).catch(() => []);
  const candidates = [
    { label: INPUT_LABELS[run.trigger], path: values.input },
    { label: "the prepared data", path: values.prepared },
    ...(wantsPrevious ? [{ label: "this job's last good result", path: values.previous }] : []),
    ...copies
      .sort()
      .map((name) => ({ label: "a copy of a changed file", path: join(folders.inputs, "files", name) })),
  ];
  const stats = await Promise.all(candidates.map(({ path }) => stat(path)));
  return candidates.filter((_, index) => stats[index]?.isFile() && stats[index].size > 0);
}
