import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { type Exit, startTree, type Tree } from "../process/tree.ts";
import { redact } from "../redaction.ts";
import { SECOND } from "../time.ts";
import { type AnswerTo, CONTROL_ANSWERS, type Question } from "./control-answers.ts";
import { type CliEvent, type EventOf, parseEvent } from "./events.ts";
import type { Launch } from "./launch.ts";
import { linesOf } from "./lines.ts";
import { Refused } from "./refusal.ts";
import { Transcript } from "./transcript.ts";

/** A PDF that the agent reads comes back on one line. */
const LONGEST_EVENT = 32 * 2 ** 20;
const STDERR_READ = 64 * 1024;
const STDERR_QUOTED = 2000;
/** SessionEnd hooks get 1.5 s. */
const TIME_TO_EXIT = 3 * SECOND;

/** The CLI ended before it answered. How it ended is the evidence. */
export class CliGone extends Error {}

/** A running CLI, spoken to in JSON lines. */
export class Cli {
  readonly transcript = new Transcript();
  /** Resolves when it and its descendants are gone, and all that it wrote has been heard. */
  readonly gone: Promise<void>;
  /** Undefined while it runs, and if we had to terminate it. */
  exit: Exit | undefined;

  private readonly tree: Tree;
  private readonly waiting = new Map<string, (answer: EventOf<"control_response">["response"]) => void>();
  private asked = 0;
  private rawStderr = "";
  private terminated = false;

  constructor(
    { claude, args, env }: Launch,
    options: { cwd: string; tag: string },
    private readonly onEvent: (event: CliEvent) => void,
  ) {
    this.tree = startTree(claude, args, { ...options, env });
    this.tree.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.rawStderr = (this.rawStderr + text).slice(-STDERR_READ);
    });
    const exited = this.tree.exited.then((exit) => {
      if (!this.terminated) this.exit = exit;
      return this.tree.stop();
    });
    this.gone = Promise.all([this.listen(), exited]).then(() => {});
  }

  get stderr(): string {
    return redact(stripVTControlCharacters(this.rawStderr)).slice(-STDERR_QUOTED);
  }

  /** Sends at once, so several questions can be on their way together. */
  async ask<Asked extends Question>(subtype: Asked, details: object = {}): Promise<AnswerTo<Asked>> {
    const id = String(++this.asked);
    const answered = new Promise<EventOf<"control_response">["response"]>((resolve) =>
      this.waiting.set(id, resolve),
    );
    this.send({ type: "control_request", request_id: id, request: { subtype, ...details } });
    const answer = await Promise.race([answered, this.gone]);
    if (!answer) throw new CliGone();
    const parsed = CONTROL_ANSWERS[subtype].safeParse(answer.response);
    if (answer.error === undefined && parsed.success) return parsed.data as AnswerTo<Asked>;
    throw new Refused(
      "guard",
      `The Claude CLI did not answer ${subtype} as expected, so its guard cannot be verified (${answer.error ?? "unknown format"}). Remove \`claude\` from runleash.yaml to use the version that runleash is tested with.`,
    );
  }

  /** `client_composed` keeps the CLI from expanding `@path` and `/command` in the text. */
  say(blocks: string[]): void {
    const content = blocks.map((text) => ({ type: "text", text }));
    this.send({
      type: "user",
      message: { role: "user", content },
      parent_tool_use_id: null,
      client_composed: true,
    });
  }

  /** Lets it exit by itself, but not for long. */
  async close(): Promise<void> {
    this.tree.stdin.end();
    await this.terminateAfter(TIME_TO_EXIT);
    await this.gone;
  }

  async terminateAfter(patience: number): Promise<void> {
    await Promise.race([this.tree.exited, sleep(patience, undefined, { ref: false })]);
    this.terminated = true;
    await this.tree.stop();
  }

  private send(message: object): void {
    if (this.tree.stdin.writable) this.tree.stdin.write(`${JSON.stringify(message)}\n`);
  }

  private async listen(): Promise<void> {
    for await (const line of linesOf(this.tree.stdout, LONGEST_EVENT)) {
      if (typeof line !== "string") {
        this.transcript.addDropped(line.dropped);
        continue;
      }
      const event = parseEvent(line);
      // These stay out of the transcript: they echo the MCP servers' secrets.
      if (event?.type === "control_response") {
        this.waiting.get(event.response.request_id)?.(event.response);
        this.waiting.delete(event.response.request_id);
        continue;
      }
      this.transcript.add(line);
      if (event) this.onEvent(event);
    }
  }
}
