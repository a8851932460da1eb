import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { Refusal } from "../errors.ts";

export interface VettedSettings {
  /** Its only key is `hooks`, in the CLI's own shape. */
  settings: Record<string, unknown>;
  /** The pinned files, as absolute paths. */
  files: string[];
}

export function readVettedSettings(_project: Project, job: Job): VettedSettings {
  if (!job.settings) return { settings: {}, files: [] };
  throw new Refusal(`${job.settings} has not been vetted. Run \`runleash vet ${job.name}\`.`);
}
