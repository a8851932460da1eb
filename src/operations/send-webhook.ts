import { readFileSync } from "node:fs";
import * as z from "zod";
import { urlOf } from "../addresses.ts";
import { type Project, requireJob } from "../config/project.ts";
import { badFile, messageOf, Refusal, UsageError } from "../errors.ts";
import { decodeText } from "../text.ts";
import { SECOND } from "../time.ts";
import { openEndpoint } from "../triggers/webhook/endpoint.ts";
import { imitate } from "../triggers/webhook/imitate.ts";

const answerSchema = z.object({
  outcome: z.string(),
  reason: z.string(),
  explanation: z.string(),
  detail: z.string().optional(),
  run: z.string().optional(),
});

export type SendResult = z.output<typeof answerSchema> & { status: number };

export interface SendOptions {
  /** For senders that name it in a header; by default the first of the job's `events`. */
  event?: string | undefined;
  /** The listener's address, or that of a proxy before it; by default `listen`. */
  url?: string | undefined;
}

/** Signs a file as the job's sender would, and posts it to the daemon. */
export async function sendWebhook(
  project: Project,
  name: string,
  file: string,
  { event, url = urlOf(project.settings.listen) }: SendOptions = {},
): Promise<SendResult> {
  const job = requireJob(project, name);
  if (!job.on.webhook) {
    throw new UsageError(`${job.file} has no on.webhook. Use: runleash run ${name} --input ${file}`);
  }
  if (!/^https?:\/\/\S+$/.test(url)) throw new UsageError(`--url must start with http:// or https://.`);
  const request = imitate(openEndpoint(job, job.on.webhook, project.secrets), readBody(file), event);
  const address = `${url.replace(/(\/hooks\/[^/]+)?\/*$/, "")}/hooks/${name}`;
  const signal = AbortSignal.timeout(30 * SECOND);
  const response = await fetch(address, { method: "POST", redirect: "manual", signal, ...request }).catch(
    (error) => {
      const cause = messageOf(error.cause ?? error);
      throw new Refusal(`No answer from ${address} (${cause}). Is \`runleash start\` running?`);
    },
  );
  const answer = answerSchema.safeParse(await response.json().catch(() => undefined));
  if (answer.success) return { status: response.status, ...answer.data };
  throw new Refusal(`${address} answered ${response.status}, but not as runleash does. What listens there?`);
}

function readBody(file: string): string {
  try {
    const text = decodeText(readFileSync(file));
    if (/\.json$/i.test(file)) JSON.parse(text);
    return text;
  } catch (error) {
    throw badFile(file, error);
  }
}
