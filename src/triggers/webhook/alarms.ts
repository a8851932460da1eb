import { messageOf } from "../../errors.ts";
import type { Runtime } from "../../runtime.ts";
import { addSignal, type Signal, type SignalDetails } from "../../store/signals.ts";
import { MINUTE } from "../../time.ts";

const STORE = "webhooks";
const REPEAT_AFTER = MINUTE;
const RESEND =
  "Senders get a 503. GitHub, GitLab and Sentry do not resend by themselves: redeliver from there.";

/** Tells a person when deliveries are being turned away, without a signal for each. */
export class Alarms {
  /** By subject. It starts empty, so an incident from before a restart gets its recovery too. */
  private readonly said = new Map<string, { raisedAt: number } | "recovered">();
  private writes: Promise<unknown> = Promise.resolve();

  constructor(private readonly runtime: Runtime) {}

  backlogFull(job: string, limit: number): void {
    this.raise({
      subject: `webhook:${job}`,
      cause: "backlog_full",
      title: `${job} is turning webhooks away: its backlog of ${limit} is full`,
      detail: `See why its runs are not starting, or raise on.webhook.backlog. ${RESEND}`,
      job,
      command: "runleash status",
    });
  }

  noSecret(job: string, problem: string): void {
    this.raise({
      subject: `webhook-secret:${job}`,
      cause: "no_secret",
      title: `${job} accepts no webhooks: its secret is missing or unusable`,
      detail: `${problem} ${RESEND}`,
      job,
      command: "runleash check",
    });
  }

  storeFailing(problem: string): void {
    this.raise({
      subject: STORE,
      cause: "store_failing",
      title: "Webhooks cannot be stored",
      detail: `The store said: ${problem}. Check the disk or the database. ${RESEND}`,
      command: "runleash deliveries",
    });
  }

  secretWorks(job: string): void {
    this.recover(`webhook-secret:${job}`);
  }

  backlogHasRoom(job: string): void {
    this.recover(`webhook:${job}`);
  }

  storeWorks(): void {
    this.recover(STORE);
  }

  async idle(): Promise<void> {
    await this.writes;
  }

  private raise(details: SignalDetails): void {
    const { subject } = details;
    const last = this.said.get(subject);
    const at = performance.now();
    if (typeof last === "object" && at - last.raisedAt < REPEAT_AFTER) return;
    this.said.set(subject, { raisedAt: at });
    this.signal({ kind: "problem", ...details });
  }

  private recover(subject: string): void {
    if (this.said.get(subject) === "recovered") return;
    this.said.set(subject, "recovered");
    this.signal({ kind: "recovery", subject });
  }

  private signal(signal: Signal): void {
    const { db, nudges, log } = this.runtime;
    this.writes = this.writes
      .then(() => addSignal(db, signal))
      .then(
        () => nudges.emit("signalled"),
        () => signal.kind === "problem" && nudges.emit("unstorable", signal),
      )
      .catch((error) => log.error(`webhooks: ${messageOf(error)}`));
  }
}
