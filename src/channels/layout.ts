import { formatUsd } from "../money.ts";
import { type Message, startOf } from "./message.ts";

/** Whether a service takes this text as one message, measured as it will be sent. */
export type Fits = (text: string) => boolean;

const MARKS = { result: "", failure: "🔴 ", recovery: "🟢 ", success: "✅ ", notice: "🔔 " };

/** No chat service takes this much, so a longer text need not be measured. */
const BEYOND_ANY_LIMIT = 32_000;

export function heading({ kind, title }: Message): string {
  return MARKS[kind] + title;
}

/** All that follows the heading. */
export function body(message: Message, text = message.text): string {
  return paragraphs(text.trim(), facts(message));
}

export function fullText(message: Message, text = message.text): string {
  return paragraphs(heading(message), body(message, text));
}

/** A result may go to a client, so it carries no costs and no commands. */
function facts({ kind, job, reason, run, command }: Message): string {
  if (kind === "result") return "";
  const named = {
    Job: job,
    Item: run?.item,
    Reason: reason,
    "Exit code": run?.exitCode?.toString(),
    Cost: run && formatUsd(run.usd),
    Run: run?.id,
  };
  const known = Object.entries(named).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return [known.join(" · "), command && `Next: ${command}`].filter(Boolean).join("\n");
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/**
 * The message as up to `mostParts` texts that each fit and begin with the heading.
 * Only `message.text` is ever cut, and a cut is marked.
 */
export function layOut(message: Message, fits: Fits, mostParts = 1): string[] {
  if (message.text.length < BEYOND_ANY_LIMIT && fits(fullText(message))) return [fullText(message)];
  const part = (text: string, number: number, of: number) =>
    fullText({ ...message, title: of > 1 ? `${message.title} (${number}/${of})` : message.title }, text);
  const fitsAsPart = (text: string) => fits(part(text, mostParts, mostParts));

  const pieces: string[] = [];
  let rest = message.text.trim();
  do {
    const isLast = pieces.length === mostParts - 1;
    const marked = (text: string) =>
      isLast && text !== rest
        ? `${text}\n[Cut: ${rest.length - text.length} more characters did not fit]`
        : text;
    const piece = longestStart(rest, (text) => fitsAsPart(marked(text)));
    pieces.push(marked(piece));
    rest = rest.slice(piece.length);
  } while (rest && pieces.length < mostParts);
  return pieces.map((piece, index) => part(piece, index + 1, pieces.length));
}

/** Ends after a line, or else a word, where that loses little room. */
function longestStart(text: string, fits: Fits): string {
  if (text.length < BEYOND_ANY_LIMIT && fits(text)) return text;
  let [fitting, tooLong] = [0, Math.min(text.length, BEYOND_ANY_LIMIT)];
  while (tooLong - fitting > 1) {
    const middle = (fitting + tooLong) >> 1;
    if (fits(startOf(text, middle))) fitting = middle;
    else tooLong = middle;
  }
  const start = startOf(text, fitting);
  const end = ["\n", " "].map((gap) => start.lastIndexOf(gap) + 1).find((end) => end > start.length * 0.7);
  return start.slice(0, end);
}

/** For services that take the heading in a field of its own. */
export function splitHeading(text: string): { title: string; rest: string } {
  const [title = ""] = text.split("\n", 1);
  return { title, rest: text.slice(title.length).trim() };
}

export function escapeTags(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
