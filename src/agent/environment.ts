import { join } from "node:path";
import { baseEnvironment } from "../process/environment.ts";
import { credentialVariables } from "./credentials.ts";
import type { AgentSetup } from "./request.ts";

/** Where the API and the login are. Any other variable of the CLI's could loosen the guard. */
const PASSED = ["ANTHROPIC_BASE_URL", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_MAX_RETRIES"];

const FIXED = {
  DISABLE_AUTOUPDATER: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1",
  ENABLE_TOOL_SEARCH: "false",
};

const REPLY_TOKENS = { perUsd: 16_000, least: 4000, most: 32_000 };

/** The dollar cap is checked only between requests, so the length of one reply bounds the overshoot. */
export function longestReply(usd: number): number {
  const { perUsd, least, most } = REPLY_TOKENS;
  return Math.min(Math.max(Math.round(usd * perUsd), least), most);
}

export function temporaryFolder(folders: AgentSetup["folders"]): string {
  return join(folders.private, "tmp");
}

/** The CLI's whole environment. */
export function cliEnvironment({ project, job, folders, rehearsalUrl }: AgentSetup): Record<string, string> {
  const { environment } = project.secrets;
  const base = baseEnvironment(environment);
  const passed = PASSED.flatMap((name) => (environment[name] ? [[name, environment[name]]] : []));
  return {
    ...base,
    ...FIXED,
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(longestReply(job.limits.usd)),
    // By default its temporary files and MCP logs are shared between runs, and outlive them.
    TMPDIR: temporaryFolder(folders),
    CLAUDE_CODE_TMPDIR: temporaryFolder(folders),
    XDG_CACHE_HOME: join(folders.private, "cache"),
    ...(rehearsalUrl
      ? rehearsalVariables(rehearsalUrl, folders.private, base)
      : { ...Object.fromEntries(passed), ...credentialVariables(project) }),
  };
}

function rehearsalVariables(url: string, privateFolder: string, base: Record<string, string>) {
  const direct = [base.no_proxy ?? base.NO_PROXY ?? [], new URL(url).hostname].flat().join(",");
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "rehearsal",
    CLAUDE_CONFIG_DIR: join(privateFolder, "config"),
    NO_PROXY: direct,
    no_proxy: direct,
  };
}
