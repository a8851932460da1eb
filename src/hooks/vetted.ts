import { resolve } from "node:path";
import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { messageOf, Refusal } from "../errors.ts";
import { type Hook, readHooksFile } from "./hooks-file.ts";
import { lintHook } from "./lint.ts";
import { changedFiles, lockName, pinsOf } from "./lock.ts";
import { relayArguments } from "./relay-order.ts";

export interface VettedSettings {
  /** Its only key is `hooks`, in the CLI's own shape. */
  settings: Record<string, unknown>;
  /** The pinned files, as absolute paths. */
  files: string[];
}

/** The job's hooks, ready to run from any workdir. Throws a Refusal unless they are as they were vetted. */
export function readVettedSettings({ root }: Project, job: Job): VettedSettings {
  if (!job.settings) return { settings: {}, files: [] };
  try {
    return readPinned(root, job.settings, job);
  } catch (cause) {
    const message = `${messageOf(cause).replace(/\.$/, "")}. Review it, then run \`runleash vet ${job.name}\`.`;
    throw new Refusal(message, { cause });
  }
}

function readPinned(root: string, file: string, job: Job): VettedSettings {
  const { hooks, lineOf } = readHooksFile(root, file);
  const pins = pinsOf(root, file);
  if (!pins?.[lockName(root, file)]) throw new Error(`${file} has not been vetted`);
  const changed = changedFiles(root, pins);
  if (changed.length > 0) throw new Error(`${changed.join(" and ")} changed after ${file} was vetted`);
  // The lock vouches for the file, not for its fit with this job, which may be another or have changed.
  const fault = hooks.flatMap((hook) => lintHook(hook, job)).find(({ level }) => level === "error");
  if (fault) throw new Error(`${file}:${lineOf(fault.path)}: ${fault.message}`);
  return {
    settings: { hooks: forTheCli(root, hooks) },
    files: Object.keys(pins).map((name) => resolve(root, name)),
  };
}

function forTheCli(root: string, hooks: Hook[]): Record<string, object[]> {
  const byEvent: Record<string, object[]> = {};
  for (const { event, matcher, handler } of hooks) {
    const relayed =
      handler.type === "command"
        ? { ...handler, command: process.execPath, args: relayArguments(root, event, handler) }
        : handler;
    byEvent[event] = [...(byEvent[event] ?? []), { ...(matcher && { matcher }), hooks: [relayed] }];
  }
  return byEvent;
}
