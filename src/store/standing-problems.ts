import { type Db, transact } from "./db.ts";
import { fact } from "./facts.ts";
import { readNodes } from "./nodes.ts";
import { addSignal, type SignalDetails } from "./signals.ts";

/**
 * For problems that are a state, not an event: given all that stand now in a group,
 * signals those that are new and the recovery of those that are gone. Returns whether it signalled.
 * Where each node has its own, `node` names it: a problem then stands for as long as any node has it.
 */
export function reportStandingProblems(
  db: Db,
  group: string,
  problems: SignalDetails[],
  node = "",
): Promise<boolean> {
  const reportedBy = (node: string) => fact<Record<string, string>>(`problems:${group}${node && `@${node}`}`);
  return transact(db, async (db) => {
    const before = (await reportedBy(node).read(db)) ?? {};
    const standing = new Map(problems.map((problem) => [problem.subject, problem]));
    const added = [...standing.values()].filter(({ subject, cause }) => before[subject] !== cause);
    const gone = Object.keys(before).filter((subject) => !standing.has(subject));
    if (added.length + gone.length === 0) return false;
    const elsewhere: Record<string, string> = {};
    for (const { id } of node ? await readNodes(db) : [])
      if (id !== node) Object.assign(elsewhere, await reportedBy(id).read(db));
    for (const problem of added)
      if (elsewhere[problem.subject] !== problem.cause) await addSignal(db, { kind: "problem", ...problem });
    for (const subject of gone) if (!elsewhere[subject]) await addSignal(db, { kind: "recovery", subject });
    await reportedBy(node).write(
      db,
      Object.fromEntries([...standing].map(([subject, { cause }]) => [subject, cause])),
    );
    return true;
  });
}
