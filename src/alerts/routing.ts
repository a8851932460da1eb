import { hasOwnRecipient } from "../config/channel-schema.ts";
import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { clientChannels, deliveredTo } from "./client-channels.ts";
import type { News } from "./news.ts";

/** Who hears of a job's problems, or the project's. Unless `notify` says otherwise, no channel that carries results. */
export function alertChannels(project: Project, job?: Job): string[] {
  const named = job?.notify.failure ?? project.settings.notify.failure;
  if (named) return [...new Set(named)];
  const clients = new Set(clientChannels(project));
  return Object.entries(project.settings.channels).flatMap(([name, channel]) =>
    hasOwnRecipient(channel) && !clients.has(name) ? name : [],
  );
}

export function channelsFor(
  news: Pick<News, "kind" | "subject" | "job" | "isAlsoSuccess">,
  project: Project,
): string[] {
  const job = news.job === undefined ? undefined : project.jobs.get(news.job);
  const ofSuccess = new Set(job?.notify.success ?? project.settings.notify.success);
  if (news.kind === "success") return [...ofSuccess];
  return alertChannels(project, job).filter(
    (name) => news.subject !== channelSubject(name) && !(news.isAlsoSuccess && ofSuccess.has(name)),
  );
}

/** Whether results go to the channel, while no `notify` names it. */
export function isForResultsOnly(project: Project, channel: string): boolean {
  const named = [project.settings, ...project.jobs.values()].flatMap(({ notify }) =>
    Object.values(notify).flat(),
  );
  return deliveredTo(project).includes(channel) && !named.includes(channel);
}

/** The subject of a channel's own trouble, which only the other channels hear of. */
export function channelSubject(name: string): string {
  return `channel:${name}`;
}
