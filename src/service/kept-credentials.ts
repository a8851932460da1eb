// systemd hides a unit's credentials from its ExecStopPost, which sends the alert for a dead daemon. So the
// daemon keeps those that an alert needs in the unit's runtime folder: in memory, private, gone after a stop.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ProjectBase } from "../config/project-base.ts";
import { secretsIn } from "../config/secrets.ts";

export function keepAlertCredentials({ settings, secrets }: ProjectBase): void {
  const { CREDENTIALS_DIRECTORY: given } = secrets.environment;
  const kept = keptCredentials(secrets.environment);
  if (!given || !kept) return;
  rmSync(kept, { recursive: true, force: true });
  mkdirSync(kept, { mode: 0o700 });
  for (const file of secretsIn(settings).flatMap((secret) => secrets.placesOf(secret))) {
    if (dirname(file) !== given || !existsSync(file)) continue;
    writeFileSync(join(kept, basename(file)), readFileSync(file), { mode: 0o600 });
  }
}

export function keptCredentials({ RUNTIME_DIRECTORY }: NodeJS.ProcessEnv): string | undefined {
  return RUNTIME_DIRECTORY && join(RUNTIME_DIRECTORY, "credentials");
}
