import * as z from "zod";
import { environment, isOneProgram, name, oneOrMany, scalar, secret, section, text } from "./fields.ts";
import { suggest } from "./suggest.ts";

const TOOLS = ["Read", "Grep", "Glob", "Edit", "Write", "Bash", "WebFetch", "WebSearch"] as const;

/** `Edit(locales/**)` is `{ tool: "Edit", scope: "locales/**" }`. */
export interface ToolRule {
  tool: (typeof TOOLS)[number];
  scope?: string;
}

export const READ_TOOLS: readonly string[] = ["Read", "Grep", "Glob"];
export const EDIT_TOOLS: readonly string[] = ["Edit", "Write"];

const DOMAIN = /^(\*|(\*\.)?[\w-]+(\.[\w-]+)*)$/;

export const deniedTool = text.transform((written, context): ToolRule => {
  const rule = readRule(written.trim());
  if (typeof rule !== "string") return rule;
  context.addIssue(rule);
  return z.NEVER;
});

export const allowedTool = deniedTool.superRefine(({ tool, scope }, context) => {
  if (scope && READ_TOOLS.includes(tool)) {
    context.addIssue(
      `${tool} reaches all of workdir whatever its scope says. Write ${tool} alone, and narrow \`workdir\` or add \`deny\` rules.`,
    );
  }
  if (scope && EDIT_TOOLS.includes(tool) && /^[/~]|(^|\/)\.\.(\/|$)/.test(scope)) {
    context.addIssue(`the scope of ${tool} is a path inside workdir, such as ${tool}(docs/**)`);
  }
});

/** The rule, or what is wrong with it. */
function readRule(written: string): ToolRule | string {
  const [, found = written, inside] = /^(\w+) ?\((.*)\)$/.exec(written) ?? [];
  const scope = inside?.trim();
  const tool = TOOLS.find((known) => known === found);
  if (!tool) return unknownTool(found);
  if (scope === undefined) return { tool };
  if (tool === "WebSearch") return "WebSearch takes no scope";
  if (scope === "") return `${tool}() has an empty scope`;
  if (/[()]/.test(scope.replace(/\([^()]*\)/g, ""))) return ONE_AN_ENTRY;
  if (tool !== "WebFetch") {
    return tool !== "Bash" && /[{}]/.test(scope)
      ? "the CLI does not expand { } in a path. Write one rule for each."
      : { tool, scope };
  }
  const domain = scope.replace(/^domain:/, "").toLowerCase();
  return DOMAIN.test(domain)
    ? { tool, scope: `domain:${domain}` }
    : "the scope of WebFetch is a domain, such as WebFetch(domain:docs.example.com)";
}

const ONE_AN_ENTRY = 'write one tool in each entry of a list, such as [Read, "Edit(docs/**)"]';

function unknownTool(found: string): string {
  if (found.startsWith("mcp__")) return "an MCP tool is listed under its server, in `mcp`";
  if (found === "Agent" || found === "Task") return `${found} is never offered: it escapes the turn limit`;
  return /[ ,()]/.test(found) ? ONE_AN_ENTRY : `unknown tool "${found}". ${suggest(found, TOOLS)}`;
}

const listedTools = {
  tools: oneOrMany(text).default([]).describe("Read tools, by exact name. The rest are hidden and denied."),
  write_tools: oneOrMany(text).default([]).describe("Tools that change something. Needs trusted: true."),
};

const mcpServer = z.union([
  section({ url: secret, headers: z.record(text, secret).default({}), ...listedTools }),
  section({
    command: text.refine(isOneProgram, "is the program alone: put the rest in `args`, as a list"),
    args: oneOrMany(scalar).default([]),
    env: environment.default({}),
    ...listedTools,
  }),
]);

export const mcpServers = z.record(name, mcpServer);

export type McpServer = z.output<typeof mcpServer>;

/** The name under which the model, the journal and `expect.tools` know a server's tool. */
export function mcpToolName(server: string, tool: string): string {
  return `mcp__${server}__${tool.replace(/[^\w-]/g, "_")}`;
}
