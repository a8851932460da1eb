import { offeredTools } from "../config/rights.ts";
import type { GuardReport } from "../verdict/evidence.ts";
import type { Cli } from "./cli.ts";
import { confirmPayer, REHEARSAL_PAYER } from "./credentials.ts";
import { guardFault, hooksInForce } from "./guard-faults.ts";
import type { Launch } from "./launch.ts";
import { connectServers, serverFault, toolsOnOffer, unlistedTools } from "./mcp.ts";
import { Refused } from "./refusal.ts";
import type { AgentSetup } from "./request.ts";

/**
 * Asks the live CLI what it loaded, and throws Refused unless that is what the job says. It calls no model.
 * `onReport` hears of the guard first, since the report helps most when something is wrong.
 */
export async function preflight(
  cli: Cli,
  setup: AgentSetup,
  launch: Launch,
  onReport: (guard: GuardReport) => void,
): Promise<GuardReport> {
  const { project, job, rehearsalUrl } = setup;
  const [initialized, settings, { state }, hooks, servers] = await Promise.all([
    cli.ask("initialize"),
    cli.ask("get_settings"),
    cli.ask("list_permission_rules"),
    cli.ask("get_hooks_listing"),
    connectServers(cli, setup),
  ]);
  const guard: GuardReport = {
    version: initialized.claude_code_version,
    credential: "none",
    tools: offeredTools(job),
    denyRules: state.rules.filter(
      ({ behavior, source }) => behavior === "deny" && source !== "toolsNarrowing",
    ).length,
    hooks: hooksInForce(hooks).map(
      ({ event, matcher, displayText }) => `${event}${matcher && `(${matcher})`}: ${displayText}`,
    ),
    sandbox: initialized.sandbox_enabled,
    mcp: toolsOnOffer(servers),
  };
  onReport(guard);

  const fault = guardFault(job, launch.settings, { initialized, settings, rules: state.rules, hooks });
  if (fault) throw new Refused("guard", fault);
  const mcpFault = serverFault(job, servers);
  if (mcpFault) throw new Refused("mcp", mcpFault);
  Object.assign(
    guard,
    rehearsalUrl ? REHEARSAL_PAYER : confirmPayer(project, initialized.account, launch.claude),
  );

  const deny = unlistedTools(job, servers);
  if (deny.length > 0) await cli.ask("apply_flag_settings", { settings: { permissions: { deny } } });
  return guard;
}
