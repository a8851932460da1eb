import type { Signal, SignalDetails } from "../../store/signals.ts";
import { formatDuration, MINUTE } from "../../time.ts";
import { someOf } from "../../words.ts";
import { LONGEST_CHAIN } from "./dispatch.ts";
import { nameOf, subjectOf, type Watch } from "./watch.ts";

/** A folder may be away this long, as during a deployment, before anyone is told. */
export const LONGEST_ABSENCE = 2 * MINUTE;

export const LONGEST_WRITE = 30 * MINUTE;

/** What keeps a job from hearing of its files. Each list holds absolute paths. */
export interface Troubles {
  /** Links, each with its target. */
  links: [string, string][];
  missing: string[];
  /** Each with the reason. */
  unreadable: [string, string][];
  looping: string[];
  restless: string[];
}

export function describeTroubles(watch: Watch, troubles: Troubles): SignalDetails[] {
  const { links, missing, unreadable, looping, restless } = troubles;
  const { name: job } = watch.job;
  const names = (paths: string[]) => someOf(paths.map((path) => nameOf(watch, path)));
  const pairs = (list: [string, string][]) =>
    someOf(list.map(([path, more]) => `${nameOf(watch, path)} (${more})`));
  const found = [
    looping.length > 0 && {
      cause: "loop",
      title: `${job} seems to be in a loop`,
      detail: `${LONGEST_CHAIN} runs in a row each led to the next by changing watched files, last ${names(looping)}. These changes are kept, and run as soon as someone saves a watched file. If a run writes them, list them under ignore.`,
    },
    links.length > 0 && {
      cause: "link",
      title: `${job} does not follow a link`,
      detail: `A link could bring any file into a run, so this is not watched: ${pairs(links)}. Write the real path in the job.`,
    },
    missing.length > 0 && {
      cause: "missing",
      title: `${job} watches something that is not there`,
      detail: `Missing for ${formatDuration(LONGEST_ABSENCE)} or more: ${names(missing)}. Create or mount it, and watching resumes by itself.`,
    },
    unreadable.length > 0 && {
      cause: "unreadable",
      title: `${job} cannot read some of its files`,
      detail: `Cannot read ${pairs(unreadable)}. Mend that, or list them under ignore.`,
    },
    restless.length > 0 && {
      cause: "restless",
      title: `${job} is waiting for a file that never comes to rest`,
      detail: `Written without a pause for ${formatDuration(LONGEST_WRITE)}: ${names(restless)}. For a file that always grows, such as a log, use a schedule.`,
    },
  ].filter((problem) => problem !== false);
  const [first] = found;
  if (!first) return [];
  const cause = found.map(({ cause }) => cause).join(", ");
  const detail = found.map(({ detail }) => detail).join("\n");
  return [{ subject: subjectOf(watch.key), job, title: first.title, cause, detail }];
}

export function storeProblem(message: string): Signal {
  return {
    kind: "problem",
    subject: "watcher",
    cause: "store",
    title: "Changes to watched files cannot be stored",
    detail: `${message}. They are kept, and tried again.`,
  };
}

export function limitProblem(subject: string, code: string): SignalDetails {
  const limit =
    code === "ENOSPC"
      ? "fs.inotify.max_user_watches with sysctl"
      : "fs.inotify.max_user_instances with sysctl, or the limit on open files (LimitNOFILE)";
  return {
    subject,
    cause: code,
    title: `The system has no more file watches to give (${code})`,
    detail: `The jobs that ran out now poll their files, which is slower and costs more CPU. Raise ${limit}, then reload.`,
  };
}
