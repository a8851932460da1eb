import { type Db, transact } from "./db.ts";
import { fact } from "./facts.ts";
import { addSignal, type SignalDetails } from "./signals.ts";

/**
 * For problems that are a state, not an event: given all that stand now in a group,
 * signals those that are new and the recovery of those that are gone. Returns whether it signalled.
 */
export function reportStandingProblems(db: Db, group: string, problems: SignalDetails[]): Promise<boolean> {
  const reported = fact<Record<string, string>>(`problems:${group}`);
  return transact(db, async (db) => {
    const before = (await reported.read(db)) ?? {};
    const standing = new Map(problems.map((problem) => [problem.subject, problem]));
    const added = [...standing.values()].filter(({ subject, cause }) => before[subject] !== cause);
    const gone = Object.keys(before).filter((subject) => !standing.has(subject));
    if (added.length + gone.length === 0) return false;
    for (const problem of added) await addSignal(db, { kind: "problem", ...problem });
    for (const subject of gone) await addSignal(db, { kind: "recovery", subject });
    await reported.write(
      db,
      Object.fromEntries([...standing].map(([subject, { cause }]) => [subject, cause])),
    );
    return true;
  });
}
