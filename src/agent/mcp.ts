import { setTimeout as sleep } from "node:timers/promises";
import type { Secret } from "../config/fields.ts";
import type { Job } from "../config/job.ts";
import { fill } from "../config/placeholders.ts";
import { CREDENTIAL_VARIABLES } from "../config/secret-places.ts";
import { suggest } from "../config/suggest.ts";
import { type McpServer, mcpToolName } from "../config/tool-schema.ts";
import { messageOf, UsageError } from "../errors.ts";
import { stepCommand } from "../process/step-command.ts";
import type { GuardReport } from "../verdict/evidence.ts";
import type { Cli } from "./cli.ts";
import type { AnswerTo } from "./control-answers.ts";
import { Refused } from "./refusal.ts";
import type { AgentSetup } from "./request.ts";

type ServerStatus = AnswerTo<"mcp_status">["mcpServers"][number];

const POLL_EVERY = 25;

/** Starts the job's servers and waits for them. Their secrets go over stdin: no argument, no file. */
export async function connectServers(cli: Cli, setup: AgentSetup): Promise<ServerStatus[]> {
  const configs = Object.entries(setup.job.mcp).map(([name, server]) => {
    try {
      return [name, serverConfig(server, setup)];
    } catch (error) {
      if (error instanceof UsageError)
        throw new Refused("mcp", `The MCP server ${name} cannot start: ${messageOf(error)}`);
      throw error;
    }
  });
  if (configs.length > 0) await cli.ask("mcp_set_servers", { servers: Object.fromEntries(configs) });
  for (;;) {
    const { mcpServers } = await cli.ask("mcp_status");
    if (!mcpServers.some(({ status }) => status === "pending")) return mcpServers;
    await sleep(POLL_EVERY);
  }
}

export function toolsOnOffer(servers: ServerStatus[]): GuardReport["mcp"] {
  const toolsOf = ({ tools }: ServerStatus) =>
    tools.map(({ name, annotations }) => ({
      name,
      destructive: annotations?.destructive === true && !annotations.readOnly,
    }));
  return Object.fromEntries(servers.map((server) => [server.name, toolsOf(server)]));
}

/** Says what is wrong with the servers, if anything. */
export function serverFault(job: Job, servers: ServerStatus[]): string | undefined {
  const stranger = servers.find(({ name }) => !Object.hasOwn(job.mcp, name));
  if (stranger)
    return `The CLI loaded the MCP server ${stranger.name}, which the job does not list. Look for it in this machine's managed settings.`;
  const offers = toolsOnOffer(servers);
  for (const [name, listed] of Object.entries(job.mcp)) {
    const { status = "absent", error } = servers.find((server) => server.name === name) ?? {};
    if (status !== "connected") {
      const check =
        "url" in listed ? "its url and headers" : `that \`${listed.command}\` runs in the project's folder`;
      const state =
        status === "needs-auth" ? "refused its credentials" : `did not connect (${error ?? status})`;
      return `The MCP server ${name} ${state}. Check ${check}.`;
    }
    const offered = offers[name] ?? [];
    const names = offered.map((tool) => tool.name);
    const absent = [...listed.tools, ...listed.write_tools].find((tool) => !names.includes(tool));
    if (absent) return `The MCP server ${name} has no tool "${absent}". ${suggest(absent, names)}`;
    const destructive = offered.find((tool) => tool.destructive && listed.tools.includes(tool.name));
    if (destructive) {
      return `The MCP server ${name} marks ${destructive.name} as destructive, but the job lists it as a read tool. Remove it, or move it to write_tools.`;
    }
  }
  return undefined;
}

export function unlistedTools(job: Job, servers: ServerStatus[]): string[] {
  return servers.flatMap(({ name, tools }) => {
    const listed = [...(job.mcp[name]?.tools ?? []), ...(job.mcp[name]?.write_tools ?? [])];
    return tools.filter((tool) => !listed.includes(tool.name)).map((tool) => mcpToolName(name, tool.name));
  });
}

function serverConfig(server: McpServer, { project, values }: AgentSetup): object {
  const read = (secret: Secret) =>
    typeof secret === "string" ? fill(secret, values) : project.secrets.read(secret, values);
  if ("url" in server) {
    const headers = Object.entries(server.headers).map(([name, value]) => [name, read(value)]);
    return { type: "http", url: read(server.url), headers: Object.fromEntries(headers) };
  }
  const step = { run: [server.command, ...server.args], env: server.env, cwd: ".", timeout: 0 };
  const { program, args, cwd, env } = stepCommand(step, project, values);
  // A server inherits the CLI's environment and its folder, where `npx` would run the workdir's own code.
  const unset = [...CREDENTIAL_VARIABLES, "XDG_CACHE_HOME"].filter((name) => !(name in env));
  const script = `unset ${unset.join(" ")}; cd "$0" && exec "$@"`;
  return { type: "stdio", command: "/bin/sh", args: ["-c", script, cwd, program, ...args], env };
}
