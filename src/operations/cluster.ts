import type { NodeView } from "../cluster/roster.ts";
import type { Member } from "../queue/member.ts";
import type { Runtime } from "../runtime.ts";
import { databaseUrl } from "../store/open.ts";
import { isDaemonRunning } from "../store/presence.ts";

// The commands' doors to `cluster/`, which one machine never loads.

/** Makes this command one of the processes that take runs. */
export async function becomeMember(runtime: Runtime): Promise<Member> {
  const url = databaseUrl(runtime.project);
  if (!url) return (await import("../queue/member.ts")).loneMember(runtime);
  return (await import("../cluster/member.ts")).joinCluster(runtime, url, "command");
}

export async function findNodes(runtime: Runtime): Promise<NodeView[]> {
  return runtime.project.settings.database ? (await import("../cluster/roster.ts")).listNodes(runtime) : [];
}

export async function isAnyDaemonRunning(runtime: Runtime): Promise<boolean> {
  if (isDaemonRunning(runtime.project.stateFolder)) return true;
  return (await findNodes(runtime)).some(({ here, state }) => !here && state === "running");
}
