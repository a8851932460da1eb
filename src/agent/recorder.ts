import { declarationIn } from "../markers.ts";
import { redact } from "../redaction.ts";
import { SECOND } from "../time.ts";
import type { Evidence } from "../verdict/evidence.ts";
import type { CliEvent, EventOf } from "./events.ts";
import type { ResultSchema } from "./result-schema.ts";
import type { ToolLog } from "./tool-log.ts";

/** How the CLI asks for the rest of a reply that hit the output limit. Its result holds only the last part. */
const GO_ON = "Output token limit hit.";
const LONGEST_ANSWER = 8 * 2 ** 20;
const LONGEST_DETAIL = 1000;

type Facts = Omit<Evidence, "toolCalls" | "toolResults" | "wrote" | "editedFiles" | "transcript">;

/** Turns the CLI's events into evidence, as they come. It judges nothing. */
export class Recorder {
  readonly facts: Facts = { prompted: false, turns: 0 };
  private readonly tasks = new Set<string>();
  private replyId: string | undefined;
  /** The text of the model's latest reply. */
  private reply = "";
  private lastWords = "";
  private goesOn = false;

  constructor(
    private readonly tools: ToolLog,
    private readonly schema?: ResultSchema,
  ) {}

  /** A message is about to be sent: the last ending no longer stands, and the cost is open again. */
  beginExchange(): void {
    Object.assign(this.facts, { prompted: true, ending: undefined, usd: undefined });
    this.reply = this.lastWords = "";
  }

  evidence(transcript: string): Evidence {
    const { calls, results, wrote, editedFiles } = this.tools;
    return { ...this.facts, toolCalls: calls, toolResults: results, wrote, editedFiles, transcript };
  }

  record(event: CliEvent): void {
    if (event.type === "assistant") this.recordReply(event);
    else if (event.type === "user") this.recordResults(event);
    else if (event.type === "system") this.recordNotice(event);
    else if (event.type === "result") this.recordEnding(event);
    else if (event.type === "rate_limit_event") {
      const { status, rateLimitType, resetsAt } = event.rate_limit_info;
      // Brief throttling of a login is `rejected` too, but names no limit.
      const isLimit = status === "rejected" && (rateLimitType || resetsAt);
      this.facts.planLimit = isLimit ? { resetsAt: resetsAt && resetsAt * SECOND } : undefined;
    }
  }

  private recordReply({ error, message }: EventOf<"assistant">): void {
    this.facts.apiError = error ? { kind: error } : undefined;
    if (error) return;
    // A reply comes as one event for each of its blocks.
    if (message.id === undefined || message.id !== this.replyId) {
      this.facts.turns++;
      if (!this.goesOn) this.reply = "";
    }
    this.replyId = message.id;
    this.goesOn = false;
    for (const block of message.content) {
      if (block.type === "tool_use") this.tools.begin(block.id, block.name, block.input?.file_path);
      else if (this.reply.length < LONGEST_ANSWER) this.lastWords = this.reply += block.text;
    }
  }

  private recordResults({ message, tool_result_meta = [] }: EventOf<"user">): void {
    for (const { id, permission_decision } of tool_result_meta) {
      if (permission_decision?.decision === "reject") this.tools.refuse(id);
    }
    this.goesOn = message.content.some((block) => block.type === "text" && block.text.startsWith(GO_ON));
    if (!this.goesOn) this.reply = "";
    for (const block of message.content) {
      if (block.type !== "tool_result") continue;
      const text = (block.content ?? []).map((part) => part.text).join("\n");
      this.tools.settle(block.tool_use_id, text, block.is_error === true);
    }
  }

  private recordNotice(event: EventOf<"system">): void {
    if (event.subtype === "init") this.facts.session = event.session_id;
    else if (event.subtype === "model_fallback") this.facts.fallbackModel = event.fallback_model;
    else if (event.subtype === "permission_denied") this.tools.refuse(event.tool_use_id);
    else if (event.subtype === "api_retry")
      this.facts.apiError = { kind: event.error, status: event.error_status };
    else if (event.subtype === "task_started" && event.is_backgrounded !== false)
      this.tasks.add(event.task_id);
    else if (event.status === "completed" || event.status === "failed") this.tasks.delete(event.task_id);
  }

  private recordEnding(event: EventOf<"result">): void {
    const { facts } = this;
    for (const { tool_name, tool_use_id = tool_name } of event.permission_denials ?? []) {
      this.tools.begin(tool_use_id, tool_name);
      this.tools.refuse(tool_use_id);
      this.tools.settle(tool_use_id, "", true);
    }
    const detail = event.is_error ? (event.result ?? event.errors?.join("\n") ?? "") : "";
    facts.ending = {
      subtype: event.subtype,
      isError: event.is_error,
      detail: redact(detail).slice(0, LONGEST_DETAIL),
    };
    facts.usd = event.total_cost_usd;
    facts.unfinishedTasks = this.tasks.size;
    if (facts.apiError) facts.apiError.status ??= event.api_error_status;
    if (!event.is_error) Object.assign(facts, this.answerIn(event));
  }

  private answerIn({
    result = "",
    structured_output: json,
  }: EventOf<"result">): Pick<Facts, "answer" | "schemaErrors"> {
    // The CLI presses for a structured answer even after the agent has said that it has none.
    if (this.schema && declarationIn(this.lastWords))
      return { answer: this.lastWords, schemaErrors: undefined };
    if (!this.schema || json === undefined) return { answer: this.reply || result, schemaErrors: undefined };
    return { answer: JSON.stringify(json, null, 2), schemaErrors: this.schema.errorsIn(json) };
  }
}
