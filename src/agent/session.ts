import { failure } from "../outcome.ts";
import { SECOND } from "../time.ts";
import type { Evidence, GuardReport, Interruption, ToolCall } from "../verdict/evidence.ts";
import { Cli, CliGone } from "./cli.ts";
import { eventFault } from "./event-faults.ts";
import type { CliEvent } from "./events.ts";
import type { Launch } from "./launch.ts";
import { removeLeftovers } from "./leftovers.ts";
import { preflight } from "./preflight.ts";
import { Recorder } from "./recorder.ts";
import { Refused } from "./refusal.ts";
import type { AgentSetup, Progress } from "./request.ts";
import { ANSWER_TOOL } from "./result-schema.ts";
import { ToolLog } from "./tool-log.ts";

/** How long an interrupted CLI gets to say what the run cost. */
const TIME_TO_SETTLE = 3 * SECOND;

/** One CLI process, from its start to its end, held to the job's time and turns. */
export class Session {
  private readonly cli: Cli;
  private readonly tools: ToolLog;
  private readonly recorder: Recorder;
  private readonly timer: NodeJS.Timeout;
  private readonly cancel = () => this.interrupt("cancel");
  /** Set while the agent works on a message. */
  private onEnding: (() => void) | undefined;
  private exchanges = 0;
  private isAnswering = false;
  private usdSoFar: number | undefined;

  constructor(
    private readonly setup: AgentSetup,
    private readonly launch: Launch,
    private readonly onProgress: (progress: Progress) => void = () => {},
  ) {
    const { job, folders, tag, signal } = setup;
    this.tools = new ToolLog(job, folders.workdir, (call) => this.report(call));
    this.recorder = new Recorder(this.tools, launch.schema);
    this.cli = new Cli(launch, { cwd: folders.workdir, tag }, (event) => this.hear(event));
    this.timer = setTimeout(() => this.interrupt("timeout"), job.limits.time);
    signal.addEventListener("abort", this.cancel);
    if (signal.aborted) this.cancel();
  }

  get evidence(): Evidence {
    return this.recorder.evidence(this.cli.transcript.toString());
  }

  /** The guard, if the CLI has loaded it as it should. If not, the evidence says why. */
  async verify(): Promise<GuardReport | undefined> {
    const { facts } = this.recorder;
    try {
      return await preflight(this.cli, this.setup, this.launch, (guard) => {
        facts.guard = guard;
      });
    } catch (error) {
      if (error instanceof Refused) facts.refusal ??= error.failure;
      else if (!(error instanceof CliGone)) throw error;
      return undefined;
    }
  }

  /** Sends a message and waits for the agent to finish. True if the CLI ended the exchange well. */
  async exchange(blocks: string[]): Promise<boolean> {
    const { facts } = this.recorder;
    if (facts.interrupted || this.cli.exit) return false;
    const ended = new Promise<void>((resolve) => {
      this.onEnding = resolve;
    });
    this.exchanges++;
    this.recorder.beginExchange();
    this.cli.say(blocks);
    await Promise.race([ended, this.cli.gone]);
    this.onEnding = undefined;
    return facts.ending?.subtype === "success" && !facts.ending.isError && !facts.interrupted;
  }

  /** Leaves no process behind, and completes the evidence. */
  async end(): Promise<void> {
    const { facts } = this.recorder;
    clearTimeout(this.timer);
    this.setup.signal.removeEventListener("abort", this.cancel);
    await this.cli.close();
    this.tools.close();
    await removeLeftovers(this.launch.env, facts.session);
    const { exitCode, signal, spawnError } = this.cli.exit ?? {};
    Object.assign(facts, { exitCode, exitSignal: signal, stderr: spawnError?.message ?? this.cli.stderr });
    if (!facts.prompted) facts.usd = 0;
  }

  private hear(event: CliEvent): void {
    const { facts } = this.recorder;
    if (!this.onEnding && facts.prompted) return;
    const turnsBefore = facts.turns;
    this.recorder.record(event);
    if (facts.turns > turnsBefore) this.report();
    this.enforce(event);
    if (event.type === "user") this.askCost();
    if (event.type !== "result") return;
    this.report();
    this.onEnding?.();
    this.onEnding = undefined;
  }

  private enforce(event: CliEvent): void {
    const { facts } = this.recorder;
    const { job } = this.setup;
    const fault = eventFault(job, event);
    if (fault) {
      facts.refusal ??= failure("guard", fault);
      this.interrupt("guard");
    } else if (event.type === "system" && event.subtype === "api_retry") {
      // One retry may refresh a login; the CLI would go on for minutes.
      if (event.error === "authentication_failed" && event.attempt > 1) this.interrupt("auth");
    } else if (event.type === "assistant") {
      this.isAnswering = event.message.content.some(
        (block) => block.type === "tool_use" && block.name === ANSWER_TOOL,
      );
      if (facts.turns > job.limits.turns) this.interrupt("max_turns");
    } else if (event.type === "user" && facts.turns >= job.limits.turns && !this.isAnswering) {
      // The CLI's own count restarts with each message, and leaves out the requests that it makes unasked.
      const isToolResult = event.message.content.some(({ type }) => type === "tool_result");
      if (this.exchanges > 1 || !isToolResult) this.interrupt("max_turns");
    }
  }

  /** Asks first, because a CLI that is terminated does not say what it spent. The first reason is kept. */
  private async interrupt(why: Interruption): Promise<void> {
    const { facts } = this.recorder;
    if (facts.interrupted) return;
    facts.interrupted = why;
    if (this.onEnding) this.cli.ask("interrupt").catch(() => {});
    await this.cli.terminateAfter(this.onEnding ? TIME_TO_SETTLE : 0);
  }

  /** The stream has no running total in dollars. */
  private async askCost(): Promise<void> {
    const answer = await this.cli.ask("get_session_cost").catch(() => undefined);
    const usd = Number(/\$([\d.]+)/.exec(answer?.text ?? "")?.[1]);
    if (!this.onEnding || !(usd > (this.usdSoFar ?? 0))) return;
    this.usdSoFar = usd;
    this.report();
  }

  private report(toolCall?: ToolCall): void {
    const { session, turns, usd } = this.recorder.facts;
    this.usdSoFar = usd ?? this.usdSoFar;
    this.onProgress({ session, turns, usd: this.usdSoFar, ...(toolCall && { toolCall }) });
  }
}
