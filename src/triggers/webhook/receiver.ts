import type { IncomingMessage } from "node:http";
import type { Job } from "../../config/job.ts";
import type { WebhookTrigger } from "../../config/webhook-schema.ts";
import { UsageError } from "../../errors.ts";
import type { Runtime, Service } from "../../runtime.ts";
import { Alarms } from "./alarms.ts";
import { BodyReader } from "./bodies.ts";
import { type Endpoint, openEndpoint } from "./endpoint.ts";
import { examine, examineSubscription, type Query } from "./examine.ts";
import { OWN_USER_AGENT } from "./imitate.ts";
import { Intake } from "./intake.ts";
import { Recorder } from "./recorder.ts";
import { REASONS, type Verdict } from "./verdict.ts";

/** Takes a request from its job's name to its verdict, and records that. */
export class Receiver implements Service {
  private readonly bodies = new BodyReader();
  private readonly alarms: Alarms;
  private readonly intake: Intake;
  private readonly recorder: Recorder;

  constructor(private readonly runtime: Runtime) {
    this.alarms = new Alarms(runtime);
    this.intake = new Intake(runtime, this.alarms);
    this.recorder = new Recorder(runtime);
  }

  /** Raises the alarm for a missing secret before a delivery is lost to it. */
  checkSecrets(): void {
    for (const job of this.runtime.project.jobs.values()) if (job.on.webhook) this.open(job, job.on.webhook);
  }

  async receive(name: string, incoming: IncomingMessage, query: () => Query): Promise<Verdict> {
    const { jobs, broken } = this.runtime.project;
    const job = jobs.get(name);
    if (!job?.on.webhook && !broken.has(name)) return this.misaddressed(`/hooks/${name}`);
    const verdict: Verdict = job?.on.webhook
      ? await this.decide(job, job.on.webhook, incoming, query)
      : { reason: "broken_job" };
    this.recorder.record(name, verdict);
    return verdict;
  }

  misaddressed(path: string): Verdict {
    const verdict: Verdict = { reason: "unknown_job", detail: path };
    this.recorder.record("", verdict);
    return verdict;
  }

  /** Resolves once what is being stored has been. */
  idle(): Promise<void> {
    return this.intake.idle();
  }

  async stop(): Promise<void> {
    await this.intake.idle();
    await this.alarms.idle();
    await this.recorder.stop();
  }

  private decide(job: Job, trigger: WebhookTrigger, incoming: IncomingMessage, query: () => Query) {
    const endpoint = this.open(job, trigger);
    if ("reason" in endpoint) return endpoint;
    return incoming.method === "POST" ? this.take(endpoint, incoming) : this.subscribe(endpoint, query());
  }

  private open(job: Job, trigger: WebhookTrigger): Endpoint | Verdict {
    try {
      const endpoint = openEndpoint(job, trigger, this.runtime.project.secrets);
      this.alarms.secretWorks(job.name);
      return endpoint;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.alarms.noSecret(job.name, error.message);
      return { reason: "no_secret", detail: error.message };
    }
  }

  private async take(endpoint: Endpoint, incoming: IncomingMessage): Promise<Verdict> {
    const { headers } = incoming;
    const body = await this.bodies.read(incoming);
    if (!Buffer.isBuffer(body)) return body;
    const found = examine(endpoint, { headers, body }, Date.now());
    const verdict = "reason" in found ? found : await this.intake.admit(found);
    if (headers["user-agent"] === OWN_USER_AGENT) return { ...verdict, reply: undefined };
    const wantsSilence = endpoint.sender.readsAnswers && REASONS[verdict.reason].status === 200;
    return wantsSilence ? { reply: { body: "" }, ...verdict } : verdict;
  }

  private subscribe({ trigger }: Endpoint, query: Query): Verdict {
    if (trigger.from !== "meta") return { reason: "wrong_method" };
    const token = trigger.verify_token;
    return examineSubscription(
      query,
      typeof token === "object" ? this.runtime.project.secrets.find(token) : token,
    );
  }
}
