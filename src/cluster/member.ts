import type { Member } from "../queue/member.ts";
import { interruption } from "../queue/recovery.ts";
import type { Runtime } from "../runtime.ts";
import { readLeases } from "../store/leases.ts";
import { nodeOf } from "../store/node-name.ts";
import { connectPostgres } from "../store/postgres.ts";
import { announcePresence } from "../store/presence.ts";
import { attemptTag } from "../store/runs.ts";
import { refuseIfLeftBehind } from "./import.ts";
import { type Lease, takeLease } from "./lease.ts";
import { trackLeftovers } from "./leftovers.ts";
import { surveyNodes } from "./placement.ts";

export interface ClusterMember extends Member {
  node: string;
  url: string;
  lease: Lease;
  /** Ends all that dead processes left on this machine. */
  reap(): Promise<void>;
}

const CUT_OFF = interruption("its node could not reach the database");

/** A daemon waits for the database for as long as it takes. A command gives up when it loses its lease. */
export async function joinCluster(
  { db, project, log }: Runtime,
  url: string,
  role: "daemon" | "command",
): Promise<ClusterMember> {
  await refuseIfLeftBehind(project);
  const node = nodeOf(project);
  const presence = announcePresence(project.stateFolder);
  const leftovers = await trackLeftovers(project.stateFolder, presence);
  await leftovers.reap();
  const lease = await takeLease(url, presence.id, project.settings.lease, log);
  lease.events.setMaxListeners(0);
  let isWaiting = true;
  const patientDb = connectPostgres(url, {
    isPatient: () => isWaiting && (role === "daemon" || lease.isHeld()),
  });

  return {
    id: presence.id,
    node,
    url,
    lease,
    db: patientDb,
    reap: leftovers.reap,
    stopWaiting() {
      isWaiting = false;
    },
    survey: (db, project) => surveyNodes(db, project, { node, owner: presence.id, lease }),
    async findDead(owners) {
      const others = owners.filter((owner) => owner !== presence.id);
      if (others.length === 0) return [];
      const leases = await readLeases(role === "daemon" ? db : patientDb);
      return others.filter((owner) => lease.hasExpired(leases.get(owner)));
    },
    supervise(run, abort, work) {
      const fence = () => abort.abort(CUT_OFF);
      if (!lease.isHeld()) fence();
      lease.events.on("lost", fence);
      return leftovers.during(attemptTag(run), work).finally(() => lease.events.off("lost", fence));
    },
    async stop() {
      isWaiting = false;
      await patientDb.destroy();
      await lease.stop();
      await presence.stop();
    },
  };
}
