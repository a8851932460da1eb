import { messageOf } from "../errors.ts";
import { EVENTS } from "./events.ts";
import { error, type Finding, warning } from "./finding.ts";
import type { Hook } from "./hooks-file.ts";
import { exactNames, matchedTools } from "./matcher.ts";

/** Finds the matchers that miss what their writer meant them to catch. `tools` are the job's. */
export function lintMatcher(hook: Hook, tools: string[]): Finding[] {
  const { event, matcher = "", matcherPath: path } = hook;
  if (EVENTS[event].unmatched && matcher && matcher !== "*") {
    return [warning(path, `${event} ignores its matcher, so this hook always runs`)];
  }
  if (!EVENTS[event].onTools) return [];
  const mistakes = mistakesIn(matcher, tools);
  if (mistakes.length > 0) return mistakes.map((message) => error(path, message));
  return gapsIn(hook, tools).map((message) => warning(path, message));
}

function mistakesIn(matcher: string, tools: string[]): string[] {
  if (/^[A-Z]\w+\([^|?]*\)$/.test(matcher)) {
    return [`a matcher sees only the tool's name. Put "${matcher}" in the handler's \`if\`.`];
  }
  if (matcher.includes("mcp__plugin_")) {
    return ["no plugin is loaded in a run. The tools of the job's servers are called mcp__SERVER__TOOL."];
  }
  try {
    matchedTools(matcher, tools);
  } catch (cause) {
    return [messageOf(cause)];
  }
  return (exactNames(matcher) ?? []).flatMap((name) => {
    if (tools.includes(name)) return [];
    const meant = tools.find((tool) => tool.toLowerCase() === name.toLowerCase());
    if (meant) return [`"${name}" never matches: names are case-sensitive. Write "${meant}".`];
    if (!name.startsWith("mcp__") || /^mcp__.+__./.test(name)) return [];
    return [`"${name}" is an exact name, so it never matches. Write "${name.replace(/__$/, "")}__.*".`];
  });
}

function gapsIn({ event, matcher = "" }: Hook, tools: string[]): string[] {
  const matched = matchedTools(matcher, tools);
  if (matched.length === 0) return [`it matches none of this job's tools (${tools.join(", ") || "none"})`];
  const gaps: string[] = [];
  if (matcher && matcher !== "*" && !exactNames(matcher) && !/[$^]/.test(matcher)) {
    const whole = matchedTools(`^(?:${matcher})$`, tools);
    const partly = matched.filter((tool) => !whole.includes(tool));
    if (partly.length > 0)
      gaps.push(`a pattern matches anywhere in a name, so it takes in ${partly.join(", ")}`);
  }
  if (matched.includes("Edit") !== matched.includes("Write")) {
    gaps.push('the agent can change a file with Edit or with Write. Match "Edit|Write".');
  }
  if (EVENTS[event].guards && tools.includes("Bash") && !matched.includes("Bash")) {
    gaps.push("it does not see Bash, with which this job can reach the same files and services");
  }
  return gaps;
}
