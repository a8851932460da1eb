import * as z from "zod";
import { environment, name, oneOrMany, scalar, secret, section, text } from "./fields.ts";
import { suggest } from "./suggest.ts";

const TOOLS = ["Read", "Grep", "Glob", "Edit", "Write", "Bash", "WebFetch", "WebSearch"] as const;

/** `Edit(locales/**)` is `{ tool: "Edit", scope: "locales/**" }`. */
export interface ToolRule {
  tool: (typeof TOOLS)[number];
  scope?: string;
}

export const toolRule = text.transform((written, context): ToolRule => {
  const [, found = written, scope] = /^(\w+)(?:\((.+)\))?$/.exec(written.trim()) ?? [];
  const tool = TOOLS.find((known) => known === found);
  if (tool) return scope ? { tool, scope } : { tool };
  context.addIssue(`unknown tool "${found}". ${suggest(found, TOOLS)}`);
  return z.NEVER;
});

const listedTools = {
  tools: oneOrMany(text).default([]).describe("Read tools, by exact name. The rest are hidden and denied."),
  write_tools: oneOrMany(text).default([]).describe("Tools that change something. Needs trusted: true."),
};

const mcpServer = z.union([
  section({ url: secret, headers: z.record(text, secret).default({}), ...listedTools }),
  section({ command: text, args: z.array(scalar).default([]), env: environment.default({}), ...listedTools }),
]);

export const mcpServers = z.record(name, mcpServer);

export type McpServer = z.output<typeof mcpServer>;
