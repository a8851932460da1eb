import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Job } from "../config/job.ts";
import { mcpTools } from "../config/rights.ts";
import { EDIT_TOOLS, READ_TOOLS, type ToolRule } from "../config/tool-schema.ts";
import { literal, type Protected } from "./protected-paths.ts";

const RM_FLAGS = ["-r", "-R", "-fr", "-fR", "--recursive"];
const PUSH_FLAGS = ["--force", "-f", "--mirror", "+"];

export const DENIED_COMMANDS = [
  ...RM_FLAGS.flatMap((flag) => [`rm ${flag}*`, `rm * ${flag}*`]),
  ...PUSH_FLAGS.flatMap((flag) => [`git*push ${flag}*`, `git*push * ${flag}*`]),
];

export function allowRules(job: Job): string[] {
  const builtIn = job.tools.map(({ tool, scope }) => {
    // Write(path) grants nothing, Edit(path) covers both, and either alone would reach the inputs too.
    if (EDIT_TOOLS.includes(tool)) return `Edit(${fromWorkdir(scope ?? "**")})`;
    return scope && scope !== "*" ? `${tool}(${scope})` : tool;
  });
  return [...new Set([...builtIn, ...mcpTools(job)])];
}

export function denyRules(job: Job, workdir: string, { unreadable, readOnly }: Protected): string[] {
  const rules = [
    ...unreadable.map((glob) => pathRule("Read", glob)),
    ...readOnly.map((glob) => pathRule("Edit", glob)),
    ...DENIED_COMMANDS.map((command) => `Bash(${command})`),
    ...job.deny.flatMap((rule) => jobsOwnRule(rule, workdir)),
  ];
  return [...new Set(rules)];
}

function jobsOwnRule({ tool, scope }: ToolRule, workdir: string): string[] {
  // A whole tool is denied by not offering it.
  if (!scope || (tool === "Bash" && scope === "*")) return [];
  if (READ_TOOLS.includes(tool)) return [pathRule("Read", absolute(scope, workdir))];
  return [EDIT_TOOLS.includes(tool) ? pathRule("Edit", absolute(scope, workdir)) : `${tool}(${scope})`];
}

/** With one slash, the CLI takes an absolute path as relative, and the rule silently protects nothing. */
function pathRule(tool: "Read" | "Edit", glob: string): string {
  return `${tool}(/${glob})`;
}

/** As in .gitignore, a name without a slash matches at any depth. */
function absolute(scope: string, workdir: string): string {
  if (scope.startsWith("~/")) return join(literal(homedir()), scope.slice(2));
  return resolve(literal(workdir), /\/./.test(scope) ? scope : `**/${scope}`);
}

/** One slash anchors a rule at the CLI's folder. With `./` or nothing, `out.md` would match at any depth. */
function fromWorkdir(scope: string): string {
  return scope.replace(/^(\.\/)?/, "/").replace(/\/$/, "/**");
}
