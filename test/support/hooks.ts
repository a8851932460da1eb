import { cpSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../src/package.ts";

export function command(line, rest = {}) {
  return { type: "command", command: line, ...rest };
}

export function guard(line, rest = {}) {
  return command(line, { onFailure: "block", ...rest });
}

/** The contents of a project whose job `task` has one hook, in `hooks.json`. */
export function withHook({ event = "PreToolUse", matcher, handler = guard("exit 2"), job, files, ...rest }) {
  const settings = JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [handler] }] } }, null, 2);
  return {
    jobs: { task: { settings: "hooks.json", tools: ["Read", "Edit(*.txt)"], ...job } },
    files: { "hooks.json": settings, ...files },
    ...rest,
  };
}

export function copyExamples(folder) {
  const examples = ["hooks", "locales", "runleash.lock", "scripts/check-translations.mjs"];
  for (const name of [...examples, "jobs/translations.yaml", "prompts/translations.md"]) {
    cpSync(join(packageRoot, name), join(folder, name), { recursive: true });
  }
  return folder;
}
