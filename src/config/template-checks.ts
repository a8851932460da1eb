import type { Job } from "./job.ts";
import { itemValues, placeholdersIn, unknownPlaceholder } from "./placeholders.ts";
import { type Complaint, ConfigError, type KeyPath } from "./problems.ts";
import { readText } from "./read-file.ts";

/** The placeholders that have a value at each point of a run. */
function placeholdersOf(job: Job) {
  const lasting = ["job", ...Object.keys(itemValues(job.items?.[0]))];
  const named = [...lasting, "run", "date"];
  const prompt = [...named, "workdir", "input", "previous", "prepared"];
  return {
    lasting,
    named,
    prepare: [...named, "workdir", "input", "previous", "out"],
    prompt,
    later: [...prompt, "out", "result"],
  };
}

export function checkTemplates(job: Job): Complaint[] {
  const { lasting, named, prepare, later } = placeholdersOf(job);
  const { run, files, ...expectations } = job.expect;
  const fixed = {
    on: job.on,
    prompt: job.prompt,
    context: job.context,
    settings: job.settings,
    tools: job.tools,
    deny: job.deny,
    expect: expectations,
  };
  return [
    ...unknownIn(fixed, [], []),
    ...unknownIn({ workdir: job.workdir, mcp: job.mcp }, [], lasting),
    ...unknownIn({ expect: { files } }, [], named),
    ...unknownIn({ prepare: job.prepare }, [], prepare),
    ...unknownIn({ expect: { run }, render: job.render }, [], later),
    ...job.deliver.flatMap((step, index) =>
      unknownIn(step, ["deliver", index], "run" in step ? later : named),
    ),
  ];
}

/** Read for each run, so an edit takes effect without a reload. */
export function readPrompt(root: string, job: Job): string {
  const prompt = readText(root, job.prompt);
  if (!prompt.trim()) throw new ConfigError([{ file: job.prompt, message: "the prompt is empty" }]);
  const known = placeholdersOf(job).prompt;
  const [unknown] = withoutValue(prompt, known);
  if (!unknown) return prompt;
  const line = prompt.slice(0, unknown.offset).split("\n").length;
  throw new ConfigError([{ file: job.prompt, line, message: unknownPlaceholder(unknown.name, known) }]);
}

function withoutValue(template: string, known: string[]) {
  return placeholdersIn(template).filter(
    ({ name, optional }) => !known.includes(optional ? "item.name" : name),
  );
}

function unknownIn(value: unknown, path: KeyPath, known: string[]): Complaint[] {
  if (typeof value === "string") {
    return withoutValue(value, known).map(({ name }) => ({
      path,
      message: known.length > 0 ? unknownPlaceholder(name, known) : "takes no placeholders",
    }));
  }
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    unknownIn(inner, [...path, Array.isArray(value) ? Number(key) : key], known),
  );
}
