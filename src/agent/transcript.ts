import { redact } from "../redaction.ts";

const LONGEST_LINE = 64 * 1024;
/** Kept of the stream's start, and again of its end. */
const KEPT = 1024 * 1024;

/** The CLI's stream as JSON lines, redacted, within a fixed size. Each cut is marked by a line of its own. */
export class Transcript {
  private readonly head: string[] = [];
  private readonly tail: string[] = [];
  private headSize = 0;
  private tailSize = 0;
  private linesLeftOut = 0;

  add(line: string): void {
    const whole = redact(line);
    const kept =
      whole.length > LONGEST_LINE
        ? cut({ length: whole.length, start: whole.slice(0, LONGEST_LINE / 2) })
        : whole;
    if (this.headSize < KEPT) {
      this.head.push(kept);
      this.headSize += kept.length;
      return;
    }
    this.tail.push(kept);
    this.tailSize += kept.length;
    if (this.tailSize > 2 * KEPT) this.shortenTail();
  }

  addDropped(length: number): void {
    this.add(cut({ length }));
  }

  toString(): string {
    this.shortenTail();
    const gap = this.linesLeftOut > 0 ? [cut({ lines: this.linesLeftOut })] : [];
    return [...this.head, ...gap, ...this.tail].map((line) => `${line}\n`).join("");
  }

  private shortenTail(): void {
    let count = 0;
    while (this.tailSize > KEPT) this.tailSize -= this.tail[count++]?.length ?? 0;
    this.tail.splice(0, count);
    this.linesLeftOut += count;
  }
}

function cut(what: object): string {
  return JSON.stringify({ type: "cut", ...what });
}
