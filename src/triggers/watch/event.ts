import { isAbsolute, relative, resolve } from "node:path";
import { isWithin } from "../../paths.ts";
import type { NewEvent } from "../../store/events.ts";
import type { Signal } from "../../store/signals.ts";
import { someOf } from "../../words.ts";
import { ALL_COPIES_MB, type Change, LARGEST_COPY_MB, MOST_COPIES } from "./changes.ts";
import type { Watch } from "./watch.ts";

export function eventFor(watch: Watch, changes: Change[], depth: number): NewEvent {
  const list = changes.map((change) => entryFor(watch, change));
  const copies = changes.flatMap(({ name, now }) =>
    now?.content ? [{ name: copyName(name), content: now.content }] : [],
  );
  return {
    job: watch.job,
    trigger: "watch",
    summary: someOf(list.map(({ path, change }) => `${path} ${change}`)),
    depth,
    node: watch.key.machine,
    inputs: [{ name: "input.json", content: Buffer.from(`${JSON.stringify(list, null, 2)}\n`) }, ...copies],
  };
}

/** Tells a person of each limit on copies that this event has met. */
export function limitNotices(watch: Watch, changes: Change[], overflow: string[]): Signal[] {
  const { name: job } = watch.job;
  const about = { kind: "notice" as const, subject: `copies:${job}`, job };
  const tooLarge = changes.filter((change) => isTooLarge(watch, change)).map(({ name }) => name);
  const notices: Signal[] = [];
  if (tooLarge.length > 0) {
    notices.push({
      ...about,
      cause: `too large: ${someOf(tooLarge)}`,
      title: `${job} runs without a file that is too large to copy`,
      detail: `Over ${LARGEST_COPY_MB} MB: ${someOf(tooLarge)}. The run is told so. Give the job a workdir, and it reads files where they are.`,
    });
  }
  if (overflow.length > 0) {
    notices.push({
      ...about,
      cause: "too many",
      title: `${job} has more changes than one run can take`,
      detail: `A run gets copies of at most ${MOST_COPIES} files and ${ALL_COPIES_MB} MB. ${overflow.length} more wait for the runs after it.`,
    });
  }
  return notices;
}

function entryFor(watch: Watch, change: Change) {
  const { path, name, before, now } = change;
  const workdir = watch.job.workdir && resolve(watch.projectRoot, watch.job.workdir);
  return {
    path: name,
    change: now ? (before ? "changed" : "added") : "deleted",
    size: now?.size,
    copy: now?.content && copyName(name),
    in_workdir: workdir && isWithin(workdir, path) ? relative(workdir, path) : undefined,
    note: isTooLarge(watch, change) ? `not copied: larger than ${LARGEST_COPY_MB} MB` : undefined,
  };
}

function isTooLarge({ job }: Watch, { now }: Change): boolean {
  return !job.workdir && now !== undefined && !now.content;
}

function copyName(name: string): string {
  return isAbsolute(name) ? `files/_outside${name}` : `files/${name}`;
}
