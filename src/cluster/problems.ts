import type { Runtime } from "../runtime.ts";
import { fact } from "../store/facts.ts";
import type { StoredNode } from "../store/nodes.ts";
import type { SignalDetails } from "../store/signals.ts";
import { reportStandingProblems } from "../store/standing-problems.ts";
import { describeZoneClash, differingJobs } from "./profile.ts";

const differingSince = fact<number>("nodes-differ-since");

/** Tells of nodes that have gone silent, and of files that differ for longer than it takes to roll an edit out. */
export async function reportNodeProblems(
  { db, project, nudges }: Runtime,
  live: StoredNode[],
  lost: StoredNode[],
): Promise<void> {
  const problems = lost.map(silence);
  const difference = describeDifference(live);
  const since = await differingSince.read(db);
  if (difference && since === undefined) await differingSince.write(db, Date.now());
  if (!difference && since !== undefined) await differingSince.clear(db);
  if (difference && since !== undefined && Date.now() - since > 2 * project.settings.lease) {
    problems.push({
      subject: "nodes",
      cause: "differ",
      title: "The nodes' projects differ",
      detail: difference,
      command: "runleash status",
    });
  }
  if (await reportStandingProblems(db, "nodes", problems)) nudges.emit("signalled");
}

function silence({ id }: StoredNode): SignalDetails {
  return {
    subject: `node:${id}`,
    cause: "silent",
    title: `${id} has gone silent`,
    detail: `The other nodes have taken its work over, but not the files that it watched. Start it again or, if it is gone for good, type \`runleash cluster forget ${id}\`.`,
    command: "runleash status",
  };
}

function describeDifference(nodes: StoredNode[]): string | undefined {
  const jobs = differingJobs(nodes);
  if (jobs.length === 0) return describeZoneClash(nodes);
  return `Not the same on all nodes: ${jobs.join(", ")}. A run starts only on a node with the version that it was queued under. Give all nodes the same job files and budget, and reload them.`;
}
