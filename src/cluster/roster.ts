import { suggest } from "../config/suggest.ts";
import { Refusal, UsageError } from "../errors.ts";
import type { Runtime } from "../runtime.ts";
import { transact } from "../store/db.ts";
import { readLeases } from "../store/leases.ts";
import { nodeOf } from "../store/node-name.ts";
import { deleteNode, readNodes } from "../store/nodes.ts";
import { runningRuns } from "../store/runs.ts";
import { reportStandingProblems } from "../store/standing-problems.ts";
import { differingJobs, profileOf } from "./profile.ts";

export interface NodeView {
  name: string;
  here: boolean;
  /** A `silent` node did not stop in good order, and has not been heard for longer than `lease`. */
  state: "running" | "silent" | "stopped";
  heard_at: string | null;
  running: number;
  concurrency: number;
  /** The jobs that it does not have as this process has them. */
  differs: string[];
}

export async function listNodes({ db, project }: Runtime): Promise<NodeView[]> {
  const [nodes, leases, running] = [await readNodes(db), await readLeases(db), await runningRuns(db)];
  const [here, profile] = [nodeOf(project), profileOf(project)];
  return nodes.map((node) => {
    const lease = leases.get(node.owner ?? "");
    const isHeard = lease !== undefined && lease.silence < project.settings.lease;
    return {
      name: node.id,
      here: node.id === here,
      state: node.owner === null ? "stopped" : isHeard ? "running" : "silent",
      heard_at: lease ? new Date(lease.renewed_at).toISOString() : null,
      running: running.filter(({ ran_on }) => ran_on === node.id).length,
      concurrency: node.concurrency,
      differs: differingJobs([node, profile]),
    };
  });
}

/** Takes a machine that is gone for good off the list, which ends the alerts about it. */
export function forgetNode(runtime: Runtime, name: string): Promise<void> {
  return transact(runtime.db, async (db) => {
    const nodes = await listNodes({ ...runtime, db });
    const node = nodes.find((node) => node.name === name);
    if (!node) {
      const names = nodes.map(({ name }) => name);
      throw new UsageError(`There is no node "${name}". ${suggest(name, names)}`);
    }
    if (node.state === "running") throw new Refusal(`${name} is running. Stop it first.`);
    await deleteNode(db, name);
    await reportStandingProblems(db, "config", [], name);
  });
}
