import { setTimeout as sleep } from "node:timers/promises";
import { rememberClientChannels } from "../alerts/client-channels.ts";
import type { Services } from "../daemon/services.ts";
import { messageOf, Refusal } from "../errors.ts";
import { startLoop } from "../loop.ts";
import type { Runtime } from "../runtime.ts";
import { type Db, transact } from "../store/db.ts";
import { endLease, readLeases } from "../store/leases.ts";
import { nodeFile } from "../store/node-name.ts";
import { markStopped, readNodes, writeNode } from "../store/nodes.ts";
import { addSignal } from "../store/signals.ts";
import { formatDuration, SECOND } from "../time.ts";
import { startEngine } from "./engine.ts";
import { RENEW_EVERY } from "./lease.ts";
import { type ClusterMember, joinCluster } from "./member.ts";
import { reportNodeProblems } from "./problems.ts";
import { describeZoneClash, profileOf } from "./profile.ts";

const UPKEEP_EVERY = 5 * SECOND;

/** Makes this daemon a node. `publish` tells the others of a reload; only the node that `leads` speaks for all. */
export async function startNode(runtime: Runtime, url: string, services: Services) {
  const { db, log } = runtime;
  const member = services.add(await joinCluster(runtime, url, "daemon"));
  const { node, lease } = member;
  await succeedFormerDaemon(runtime, node);
  const publish = () => publishProfile(runtime, member);
  await publish();
  services.add({ stop: () => markStopped(db, member.id) });
  announceOutages(runtime, member);
  // It may have been forgotten meanwhile.
  lease.events.on("regained", () => publish().catch((error) => log.error(`cluster: ${messageOf(error)}`)));
  const engine = services.add(await startEngine(runtime, url));

  let leads = false;
  const upkeep = startLoop("cluster", UPKEEP_EVERY, log, async () => {
    await member.reap();
    const { live, lost } = await unstoppedNodes(db, member);
    rememberClientChannels(
      runtime.project,
      live.flatMap(({ clients }) => clients),
    );
    leads = live[0]?.id === node;
    if (leads) await reportNodeProblems(runtime, live, lost);
  });
  await services.add(upkeep).idle();
  log.info(`joined the cluster as ${node}`);
  return { member, engine, publish, leads: () => leads };
}

async function unstoppedNodes(db: Db, { lease }: ClusterMember) {
  // A node that is stopping gives up its row before its lease, and one that is starting takes its lease first.
  return transact(db, async (db) => {
    const leases = await readLeases(db);
    const nodes = (await readNodes(db)).filter(({ owner }) => owner !== null);
    const lost = nodes.filter(({ owner }) => lease.hasExpired(leases.get(owner ?? "")));
    return { lost, live: nodes.filter((node) => !lost.includes(node)) };
  });
}

/** The daemon that last used this state folder is dead, so its runs need not wait for its lease to run out. */
async function succeedFormerDaemon({ db, project }: Runtime, node: string): Promise<void> {
  const former = (await readNodes(db)).find(({ id }) => id === node)?.owner;
  const last = former && (await readLeases(db)).get(former);
  if (!last) return;
  await sleep(Math.max(4 * RENEW_EVERY - last.silence, 0));
  if (((await readLeases(db)).get(last.owner)?.renewed_at ?? 0) > last.renewed_at) {
    throw new Refusal(
      `Another daemon is running as ${node}: this state folder is a copy of its own. Delete ${nodeFile(project)} here, and start again.`,
    );
  }
  await endLease(db, last.owner);
}

function publishProfile({ db, project }: Runtime, member: ClusterMember): Promise<void> {
  const self = { id: member.node, owner: member.id, ...profileOf(project) };
  return transact(db, async (db) => {
    const { live } = await unstoppedNodes(db, member);
    const clash = describeZoneClash([self, ...live.filter(({ id }) => id !== self.id)]);
    if (clash && !live.some(({ owner }) => owner === self.owner)) throw new Refusal(clash);
    await writeNode(db, self);
  });
}

function announceOutages({ db, project, log, nudges }: Runtime, { node, lease }: ClusterMember): void {
  const about = { subject: "database", command: "runleash status" };
  lease.events.on("lost", () =>
    nudges.emit("unstorable", {
      ...about,
      kind: "problem",
      cause: "unreachable",
      title: `${node} has not reached the database for ${formatDuration(project.settings.lease)}`,
      detail: "It has stopped its runs, and answers webhooks with 503. It resumes when the database is back.",
    }),
  );
  lease.events.on("regained", () =>
    addSignal(db, {
      ...about,
      kind: "notice",
      cause: "back",
      title: "The database can be reached again",
      detail: "GitHub, GitLab and Sentry do not resend a webhook that got a 503: redeliver from there.",
    }).then(
      () => nudges.emit("signalled"),
      (error) => log.error(`cluster: ${messageOf(error)}`),
    ),
  );
}
