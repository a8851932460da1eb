import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { checkNotify } from "./channel-checks.ts";
import { missingSecrets } from "./missing-secrets.ts";
import { projectSchema, type Settings } from "./project-schema.ts";
import { stampOfFile } from "./read-file.ts";
import { Secrets } from "./secrets.ts";
import { YamlFile } from "./yaml-file.ts";

/** A project without its jobs, for commands that need only the store. */
export interface ProjectBase {
  /** Absolute, with links resolved. */
  root: string;
  stateFolder: string;
  settings: Settings;
  secrets: Secrets;
  /** Of the settings file and `.env`, taken just before they were read. */
  stamps: Record<string, string>;
}

export function loadProjectBase(folder: string, environment = process.env): ProjectBase {
  const settingsFile = findSettingsFile(folder);
  if (!settingsFile && !existsSync(join(folder, "jobs"))) {
    throw new UsageError(
      `${resolve(folder)} has no runleash.yaml and no jobs/ folder. Make a project with \`runleash init\`, or point to one with -C DIR.`,
    );
  }
  const root = realpathSync(folder);
  const shared = [settingsFile ?? "runleash.yaml", ".env"];
  const stamps = Object.fromEntries(shared.map((file) => [file, stampOfFile(root, file)]));
  const settings = settingsFile ? readSettings(new YamlFile(root, settingsFile)) : projectSchema.parse({});
  const secrets = new Secrets(root, environment);
  // Looking a secret up is what gets it redacted, so look up all of them before anything is said.
  missingSecrets(secrets, settings);
  return { root, settings, secrets, stamps, stateFolder: resolve(root, settings.state) };
}

export function findSettingsFile(folder: string): string | undefined {
  return ["runleash.yaml", "runleash.yml"].find((file) => existsSync(join(folder, file)));
}

function readSettings(yaml: YamlFile): Settings {
  const settings = yaml.parse(projectSchema, {});
  const complaints = checkNotify(settings.notify, settings);
  if (complaints.length > 0) throw yaml.errorFor(complaints);
  return settings;
}
