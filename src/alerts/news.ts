import { randomUUID } from "node:crypto";
import { cleanLine, type Message } from "../channels/message.ts";
import type { Log } from "../runtime.ts";
import type { SignalDetails } from "../store/signals.ts";

/** Something that people should hear. */
export interface News extends SignalDetails {
  kind: Exclude<Message["kind"], "result">;
  /** It only repeats an earlier alert. */
  isReminder?: boolean;
}

export function toMessage({ kind, title, detail, job, cause, run, command }: News): Message {
  const reason = kind === "failure" ? cause : undefined;
  return { kind, id: randomUUID(), title, text: detail, job, reason, run, command };
}

export function logNews(log: Log, { kind, title, detail, command }: News): void {
  if (kind === "success") return;
  const line = [title, detail, command && `Next: ${command}`].flatMap((part) =>
    part ? cleanLine(part) : [],
  );
  if (kind === "failure") log.error(`ALERT ${line.join(" | ")}`);
  else log.info(line.join(" | "));
}
