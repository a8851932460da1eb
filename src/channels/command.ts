import { randomUUID } from "node:crypto";
import type { Values } from "../config/placeholders.ts";
import type { Step } from "../config/step-schema.ts";
import { describeStepFailure, runStep } from "../process/step.ts";
import { ChannelError, type Sending } from "./channel.ts";
import { fullText } from "./layout.ts";

/** Gives a program the message as text on stdin, and its fields in the environment. */
export async function sendToCommand(step: Step, { project, message, signal }: Sending, values: Values = {}) {
  const { id, kind, title, text, job = "", reason = "", run } = message;
  const env = {
    RUNLEASH_MESSAGE_ID: id,
    RUNLEASH_KIND: kind,
    RUNLEASH_TITLE: title,
    RUNLEASH_JOB: job,
    RUNLEASH_REASON: reason,
    RUNLEASH_RUN: run?.id ?? "",
  };
  const input = kind === "result" ? text : `${fullText(message)}\n`;
  const result = await runStep(step, { project, values, tag: randomUUID(), signal, env, input });
  if (result.exitCode === 0 && !result.problem) return;
  // Nobody knows how far the program got, so a result is not sent again unasked.
  throw new ChannelError(describeStepFailure(step, result), { permanent: true, outcomeUnknown: true });
}
