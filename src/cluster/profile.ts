import { deliveredTo } from "../alerts/client-channels.ts";
import type { Project } from "../config/project.ts";
import type { Profile, StoredNode } from "../store/nodes.ts";

export function profileOf(project: Project): Profile {
  const { settings, jobs } = project;
  const usesZone = [...jobs.values()].some(({ on }) => on.cron && !on.cron.timezone);
  return {
    concurrency: settings.concurrency,
    timezone: usesZone ? Intl.DateTimeFormat().resolvedOptions().timeZone : null,
    channels: Object.keys(settings.channels),
    clients: [...new Set(deliveredTo(project))],
    jobs: Object.fromEntries([...jobs.values()].map(({ name, fingerprint }) => [name, fingerprint])),
  };
}

/** The jobs that not all of them have in the same version. */
export function differingJobs(profiles: Profile[]): string[] {
  const names = new Set(profiles.flatMap(({ jobs }) => Object.keys(jobs)));
  return [...names].filter((name) => new Set(profiles.map(({ jobs }) => jobs[name])).size > 1).sort();
}

/** A schedule without a zone would fire once in the zone of each machine. */
export function describeZoneClash(nodes: StoredNode[]): string | undefined {
  const zoned = nodes.filter(({ timezone }) => timezone !== null);
  if (new Set(zoned.map(({ timezone }) => timezone)).size < 2) return undefined;
  const zones = zoned.map(({ id, timezone }) => `${id} is in ${timezone}`).join(", ");
  return `${zones}, so a schedule without a zone would fire in each. Give every \`cron\` a \`timezone\`, or the machines one zone.`;
}
