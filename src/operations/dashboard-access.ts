import { createHmac, randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ProjectBase } from "../config/project-base.ts";
import { Refusal } from "../errors.ts";
import { isDaemonRunning } from "../store/presence.ts";

/** Where the running daemon's dashboard listens, or why it does not. */
type Whereabouts = { url: string } | { problem: string };

const PRIVATE = { mode: 0o600 };
const tokenFile = (stateFolder: string) => join(stateFolder, "dashboard-token");
const whereaboutsFile = (stateFolder: string) => join(stateFolder, "dashboard.json");

export function recordWhereabouts(stateFolder: string, whereabouts: Whereabouts): void {
  writeFileSync(whereaboutsFile(stateFolder), JSON.stringify(whereabouts), PRIVATE);
}

/** They outlast restarts, so that a bookmark and a scraper keep working. `metrics` opens nothing else. */
export function readTokens(stateFolder: string): { dashboard: string; metrics: string } {
  const file = tokenFile(stateFolder);
  const dashboard = (existsSync(file) && readFileSync(file, "utf8").trim()) || renewToken(stateFolder);
  return { dashboard, metrics: createHmac("sha256", dashboard).update("metrics").digest("base64url") };
}

function renewToken(stateFolder: string): string {
  const token = randomBytes(32).toString("base64url");
  writeFileSync(tokenFile(stateFolder), token, PRIVATE);
  return token;
}

/** Never a link to a port that the daemon does not hold: whoever does would be handed the token. */
export function dashboardAccess({ stateFolder }: ProjectBase, { renew = false } = {}) {
  const file = whereaboutsFile(stateFolder);
  if (!existsSync(file) || !isDaemonRunning(stateFolder)) {
    throw new Refusal(
      "The dashboard is part of the daemon, which is not running. Start it with `runleash start`.",
    );
  }
  const whereabouts: Whereabouts = JSON.parse(readFileSync(file, "utf8"));
  if ("problem" in whereabouts) throw new Refusal(whereabouts.problem);
  if (renew) renewToken(stateFolder);
  const { dashboard, metrics } = readTokens(stateFolder);
  return {
    link: `${whereabouts.url}/?token=${dashboard}`,
    metrics_url: `${whereabouts.url}/metrics`,
    metrics_token: metrics,
  };
}
