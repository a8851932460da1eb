import type { Project } from "../config/project.ts";
import { sum } from "../money.ts";
import type { Placement, Route } from "../queue/placement.ts";
import type { Db } from "../store/db.ts";
import { readLeases } from "../store/leases.ts";
import { nodesThatHad, readNodes, type StoredNode } from "../store/nodes.ts";
import type { Run } from "../store/runs.ts";
import type { Lease } from "./lease.ts";
import { profileOf } from "./profile.ts";

interface Surveyor {
  node: string;
  owner: string;
  lease: Pick<Lease, "isHeld" | "hasExpired">;
}

interface Survey {
  db: Db;
  /** This process, with the project that it has loaded. */
  self: StoredNode;
  /** It and the other running daemons. */
  live: StoredNode[];
  known: StoredNode[];
}

export async function surveyNodes(
  db: Db,
  project: Project,
  { node, owner, lease }: Surveyor,
): Promise<Placement> {
  const [known, leases] = [await readNodes(db), await readLeases(db)];
  const self = { id: node, owner, ...profileOf(project) };
  const others = known.filter(
    (other) => other.owner !== null && other.owner !== owner && !lease.hasExpired(leases.get(other.owner)),
  );
  const survey = { db, self, live: [self, ...others], known };
  const routes = new Map<string, Route>();
  return {
    node,
    async route(run) {
      if (!lease.isHeld()) return { to: "elsewhere", why: "This node has lost touch with the database." };
      const key = `${run.job} ${run.fingerprint} ${run.node}`;
      const route = routes.get(key) ?? (await findRoute(run, survey));
      routes.set(key, route);
      return route;
    },
    room: (running) =>
      sum(
        survey.live.map(({ id, concurrency }) =>
          Math.max(concurrency - running.filter(({ ran_on }) => ran_on === id).length, 0),
        ),
      ),
  };
}

async function findRoute(run: Run, survey: Survey): Promise<Route> {
  const { self, live, known } = survey;
  const withFiles = live.filter(({ id }) => !run.node || id === run.node);
  if (!withFiles.includes(self)) {
    return known.some(({ id }) => id === run.node)
      ? { to: "elsewhere", why: `Its files are on ${run.node}.` }
      : nowhere(`The files of a run of ${run.job} are on ${run.node}, which has left. Cancel that run.`);
  }
  // Admission knows best what to say of a job that is gone or broken.
  if (withFiles.every(({ jobs }) => !Object.hasOwn(jobs, run.job))) return { to: "here" };
  const version = await versionToRun(run, withFiles, survey);
  const able = withFiles.filter(({ jobs }) => version !== undefined && jobs[run.job] === version);
  if (able.length === 0) {
    return nowhere(
      `No running node has the version of ${run.job} that its next run was queued under. Start or reload one that has, or cancel that run and retry it under the files you have.`,
    );
  }
  if (!able.includes(self))
    return { to: "elsewhere", why: `Only ${able.map(({ id }) => id).join(" or ")} can run it.` };
  return { to: able.length === live.length && !run.node ? "any" : "here" };
}

/**
 * The version that the run was queued under, for as long as a node has it. After that, the one that took its
 * place on the nodes that had it, if they agree. A version that merely sits on another node is never it.
 */
async function versionToRun(
  { job, fingerprint }: Run,
  nodes: StoredNode[],
  { db, known }: Survey,
): Promise<string | undefined> {
  if (nodes.some(({ jobs }) => jobs[job] === fingerprint)) return fingerprint;
  const formerHolders = await nodesThatHad(db, job, fingerprint);
  const successorsOn = (nodes: StoredNode[]) =>
    new Set(nodes.filter(({ id }) => formerHolders.includes(id)).flatMap(({ jobs }) => jobs[job] ?? []));
  const running = successorsOn(nodes);
  const [successor, rival] = running.size > 0 ? running : successorsOn(known);
  return rival ? undefined : successor;
}

function nowhere(message: string): Route {
  return { to: "nowhere", held: { hold: "config", message } };
}
