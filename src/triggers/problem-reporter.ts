import type { Runtime } from "../runtime.ts";
import type { SignalDetails } from "../store/signals.ts";
import { reportStandingProblems } from "../store/standing-problems.ts";

/** Takes all that is wrong now. */
export type Report = (problems: SignalDetails[]) => Promise<void>;

/** For problems that are checked for often: it goes to the store only when they differ from the last time. */
export function problemReporter({ db, nudges }: Runtime, group: string): Report {
  let reported: string | undefined;
  return async (problems) => {
    const standing = JSON.stringify(problems.map(({ subject, cause }) => [subject, cause]));
    if (standing === reported) return;
    if (await reportStandingProblems(db, group, problems)) nudges.emit("signalled");
    reported = standing;
  };
}
