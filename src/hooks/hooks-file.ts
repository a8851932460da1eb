import * as z from "zod";
import { section, text } from "../config/fields.ts";
import { ConfigError, type KeyPath } from "../config/problems.ts";
import { readText } from "../config/read-file.ts";
import { suggest } from "../config/suggest.ts";
import { YamlFile } from "../config/yaml-file.ts";
import { messageOf } from "../errors.ts";
import { EVENT_NAMES, type EventName } from "./events.ts";

// Strict, because one value of the wrong type makes the CLI drop its whole settings file in silence.
const shared = {
  if: text.optional(),
  timeout: z.number().positive().optional(),
  statusMessage: text.optional(),
  once: z.boolean().optional(),
};
const onFailure = z.enum(["continue", "block"]).optional();
const modelCall = { ...shared, prompt: text, model: text.optional() };

const handlerSchema = z.discriminatedUnion("type", [
  section({
    ...shared,
    type: z.literal("command"),
    command: text,
    args: z.array(z.string()).optional(),
    async: z.boolean().optional(),
    onFailure,
  }),
  section({
    ...shared,
    type: z.literal("http"),
    url: z.url({ protocol: /^https?$/, error: "expected an http or https URL" }),
    headers: z.record(text, z.string()).optional(),
    allowedEnvVars: z.array(text).optional(),
    onFailure,
  }),
  section({
    ...shared,
    type: z.literal("mcp_tool"),
    server: text,
    tool: text,
    input: z.record(text, z.unknown()).optional(),
    onFailure,
  }),
  section({ ...modelCall, type: z.literal("prompt"), continueOnBlock: z.boolean().optional() }),
  section({ ...modelCall, type: z.literal("agent") }),
]);

const groups = z.array(section({ matcher: z.string().optional(), hooks: z.array(handlerSchema).min(1) }));

/** A map that refuses unknown keys, each with its own reason. */
function only<Shape extends z.ZodRawShape>(shape: Shape, why: (key: string) => string) {
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? issue.keys.map(why).join("\n") : undefined),
  });
}

const fileSchema = only(
  {
    $schema: text.optional(),
    hooks: only(
      Object.fromEntries(EVENT_NAMES.map((event) => [event, groups.optional()])),
      (event) => `is not an event that a job can hook. ${suggest(event, EVENT_NAMES)}`,
    ),
  },
  () => "this file may hold only `hooks`. Rights belong in the job: tools, deny, sandbox and mcp.",
);

export type Handler = z.output<typeof handlerSchema>;
export type CommandHandler = Extract<Handler, { type: "command" }>;

export interface Hook {
  event: EventName;
  matcher: string | undefined;
  handler: Handler;
  /** Where the handler and its matcher stand in the file. */
  path: KeyPath;
  matcherPath: KeyPath;
}

export interface HooksFile {
  hooks: Hook[];
  lineOf(path: KeyPath): number;
}

export function readHooksFile(root: string, file: string): HooksFile {
  requireJson(root, file);
  // JSON is YAML, and the YAML reader knows lines and refuses a key that is given twice.
  const document = new YamlFile(root, file);
  const written = document.parse(fileSchema).hooks;
  const hooks = EVENT_NAMES.flatMap((event) =>
    (written[event] ?? []).flatMap(({ matcher, hooks: handlers }, group) =>
      handlers.map((handler, index) => ({
        event,
        matcher,
        handler,
        path: ["hooks", event, group, "hooks", index],
        matcherPath: ["hooks", event, group, "matcher"],
      })),
    ),
  );
  return { hooks, lineOf: (path) => document.lineOf(path) };
}

function requireJson(root: string, file: string): void {
  const source = readText(root, file);
  try {
    JSON.parse(source);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? { line: source.slice(0, Number(position)).split("\n").length } : {};
    const message = `invalid JSON, which allows no comments or trailing commas: ${messageOf(error)}`;
    throw new ConfigError([{ file, ...where, message: message.replace(/\s+/g, " ") }]);
  }
}
