import { hasOwnRecipient } from "../config/channel-schema.ts";
import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { clientChannels } from "./client-channels.ts";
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

export function channelsFor(news: Pick<News, "kind" | "subject" | "job">, project: Project): string[] {
  const job = news.job === undefined ? undefined : project.jobs.get(news.job);
  if (news.kind === "success") return [...new Set(job?.notify.success ?? project.settings.notify.success)];
  return alertChannels(project, job).filter((name) => news.subject !== channelSubject(name));
}

/** The subject of a channel's own trouble, which only the other channels hear of. */
export function channelSubject(name: string): string {
  return `channel:${name}`;
}
