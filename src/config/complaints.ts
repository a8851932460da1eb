import type { core } from "zod";
import type { Complaint, KeyPath } from "./problems.ts";
import { suggest, suggestAndList } from "./suggest.ts";

type Issue = core.$ZodIssue;

const MISSING = "is required";

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "a map of keys",
  record: "a map of keys",
  string: "text",
};

/** Words for zod's issues, where a schema has none of its own. */
export function wordIssue(issue: core.$ZodRawIssue): string | undefined {
  const found = describe(issue.input);
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? MISSING
        : `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}, found ${found}`;
    case "invalid_value":
      return `found ${found}. ${suggest(String(issue.input ?? ""), issue.values.map(String))}`;
    case "too_small":
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}, found ${found}`;
    case "too_big":
      return `must be at most ${issue.maximum}, found ${found}`;
    case "invalid_union": {
      if (!issue.discriminator || !Array.isArray(issue.options)) return undefined;
      const kind = Reflect.get(Object(issue.input), issue.discriminator);
      return `found ${describe(kind)}. ${suggestAndList(String(kind ?? ""), issue.options.map(String))}`;
    }
    default:
      return undefined;
  }
}

export function toComplaints(issues: Issue[], parent: KeyPath = []): Complaint[] {
  return issues.flatMap((issue): Complaint[] => {
    const path = [...parent, ...issue.path];
    if (issue.code === "invalid_key") return toComplaints(issue.issues, path);
    if (issue.code === "invalid_union" && issue.errors.length > 0)
      return toComplaints(meantForm(issue.errors), path);
    if (issue.code !== "unrecognized_keys") return [{ path, message: issue.message }];
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => ({
      path: [...path, key],
      message: messages[index] ?? issue.message,
    }));
  });
}

/** Of the forms that a value may take, the one that its writer most likely meant. */
function meantForm(forms: Issue[][]): Issue[] {
  return forms.reduce((best, form) => (misfit(form) < misfit(best) ? form : best));
}

/**
 * A wrong type counts for more the nearer it is to the top. Keys that resemble none of a map's own count for
 * less than the map being of the wrong type, but more than a wrong value. Misspelt and missing keys count a little.
 */
function misfit(issues: Issue[], depth = 0): number {
  const wrongTypeAt = (at: number) => 1000 / 10 ** Math.min(at, 3);
  const scores = issues.map((issue) => {
    const at = depth + issue.path.length;
    if (issue.code === "invalid_union" && issue.errors.length > 0) {
      return Math.min(...issue.errors.map((form) => misfit(form, at)));
    }
    if (issue.code === "unrecognized_keys") {
      const strangers = issue.message.split("Choose from").length - 1;
      return issue.keys.length + (wrongTypeAt(at) * strangers) / (strangers + 1);
    }
    const isWrongType =
      (issue.code === "invalid_type" || issue.code === "invalid_value") && issue.message !== MISSING;
    return isWrongType ? wrongTypeAt(at) : 0.5;
  });
  return scores.reduce((sum, score) => sum + score, 0);
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return "a map";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value);
}
