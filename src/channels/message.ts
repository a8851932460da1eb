import { redact, redactBytes } from "../redaction.ts";
import type { StoredFile } from "../store/files.ts";
import type { SignalDetails } from "../store/signals.ts";

export interface Message {
  kind: "result" | "failure" | "recovery" | "notice" | "success";
  /** The same on every try, so that a receiver can drop repeats. */
  id: string;
  title: string;
  text: string;
  job?: string | undefined;
  /** A failure's cause. */
  reason?: string | undefined;
  run?: SignalDetails["run"];
  /** The next command to type. */
  command?: string | undefined;
  /** Takes the place of an email channel's own recipients. Alerts never set it. */
  to?: string[];
  attachments?: StoredFile[];
}

const LONGEST_LINE = 200;

/** The message without secrets, and without characters that steer a terminal or reverse the text. */
export function cleaned(message: Message): Message {
  const { title, text, reason, run, command, attachments = [] } = message;
  return {
    ...message,
    title: cleanLine(title),
    text: cleanText(text),
    reason: reason && cleanLine(reason),
    run: run && { ...run, item: cleanLine(run.item) },
    command: command && cleanLine(command),
    attachments: attachments.map(({ name, content }) => ({ name, content: redactBytes(content) })),
  };
}

function cleanText(text: string): string {
  const plain = redact(text)
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, "");
  // Dropping a character can join the halves of a secret.
  return redact(plain);
}

/** Redacted before it is cut, so that the cut leaves no part of a secret. */
export function cleanLine(text: string): string {
  const line = cleanText(text).replace(/\s+/g, " ").trim();
  return line.length > LONGEST_LINE ? `${startOf(line, LONGEST_LINE - 1)}…` : line;
}

/** At most `length` UTF-16 units, and never half a character. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Cs}$/u, "");
}
