// Where what the live CLI loaded departs from what it was given. Each function words the first fault it finds.
import type { Job } from "../config/job.ts";
import { builtInTools } from "../config/rights.ts";
import { EDIT_TOOLS, READ_TOOLS } from "../config/tool-schema.ts";
import type { AnswerTo } from "./control-answers.ts";
import type { CliSettings } from "./launch.ts";
import { allowRules } from "./rules.ts";

export interface Loaded {
  initialized: AnswerTo<"initialize">;
  settings: AnswerTo<"get_settings">;
  rules: AnswerTo<"list_permission_rules">["state"]["rules"];
  hooks: AnswerTo<"get_hooks_listing">;
}

/** The first with hooks that can fail closed. */
const OLDEST_VERSION = "2.1.295";
const OURS = "flagSettings";
const MANAGED = "policySettings";
export const WHERE_TO_LOOK =
  "Check this machine's managed settings for Claude Code, and `claude` in runleash.yaml.";

export function guardFault(job: Job, given: CliSettings, loaded: Loaded): string | undefined {
  const fault =
    modeFault(given, loaded) ??
    settingsFault(loaded) ??
    rulesFault(job, given, loaded) ??
    hooksFault(given, loaded);
  return fault && `${fault} Nothing was spent. ${WHERE_TO_LOOK}`;
}

export function hooksInForce({ hooks }: Loaded["hooks"]) {
  return hooks.filter(({ disabled }) => !disabled);
}

function modeFault(given: CliSettings, { initialized }: Loaded): string | undefined {
  const { claude_code_version: version, current_permission_mode: mode, sandbox_enabled } = initialized;
  if (version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0) {
    return `The CLI is version ${version}, and the guard needs ${OLDEST_VERSION} or later.`;
  }
  if (mode !== "dontAsk") return `The CLI is in the permission mode ${mode}, not dontAsk.`;
  return given.sandbox && !sandbox_enabled ? "The CLI did not turn on the sandbox for Bash." : undefined;
}

function settingsFault({ settings: { errors, sources } }: Loaded): string | undefined {
  const [error] = errors;
  if (error) {
    const where = [error.file, error.path].filter(Boolean).join(", ");
    return `The CLI found an error in its settings, and may have dropped them all (${where}: ${error.message}).`;
  }
  const stranger = sources.find(({ source }) => source !== OURS && source !== MANAGED);
  return stranger && `The CLI loaded ${stranger.source}, which it was told to ignore.`;
}

function rulesFault(job: Job, given: CliSettings, { rules }: Loaded): string | undefined {
  const inForce = (kind: string) =>
    rules.filter(({ behavior }) => behavior === kind).map(({ rule }) => plain(rule));
  const denied = new Set(inForce("deny"));
  const dropped = given.permissions.deny.find((rule) => !denied.has(plain(rule)));
  if (dropped) return `The deny rule ${dropped} is not in force.`;
  const allowed = allowRules(job).map(plain);
  // A rule for a tool that is not offered grants nothing, and reads are confined whatever the rules say.
  const guarded = builtInTools(job)
    .filter((tool) => !READ_TOOLS.includes(tool))
    .flatMap((tool) => (EDIT_TOOLS.includes(tool) ? EDIT_TOOLS : tool));
  const wider = inForce("allow").find(
    (rule) => !allowed.includes(rule) && guarded.includes(rule.replace(/\(.*/, "")),
  );
  return wider && `The CLI also allows ${wider}, which the job does not.`;
}

/** The CLI lists a rule with its brackets escaped. */
function plain(rule: string): string {
  return rule.replaceAll("\\", "");
}

function hooksFault(given: CliSettings, { hooks }: Loaded): string | undefined {
  const active = hooksInForce(hooks);
  const stranger = active.find(({ source }) => source !== OURS && source !== MANAGED);
  if (stranger)
    return `The CLI loaded a ${stranger.event} hook from ${stranger.source}, which is not vetted.`;
  const agent = active.find(({ type }) => type === "agent");
  if (agent)
    return `The CLI loaded a ${agent.event} hook of type agent, which ignores the turn and dollar limits.`;
  const vetted = Object.values(given.hooks ?? {}).flatMap((groups) =>
    groups.flatMap((group) => group.hooks),
  ).length;
  const ours = active.filter(({ source }) => source === OURS).length;
  return ours === vetted ? undefined : `The job has ${vetted} vetted hook(s), but the CLI will run ${ours}.`;
}
