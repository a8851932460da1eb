import type { IncomingMessage } from "node:http";
import type { Verdict } from "./verdict.ts";

const MB = 2 ** 20;

/** The most that GitHub sends, and more than any other known sender does. */
export const LARGEST_BODY = 25 * MB;

const ALL_BODIES = 4 * LARGEST_BODY;

/** Reads bodies, which anyone may send, within one allowance of memory. */
export class BodyReader {
  private readonly sizes = new Map<IncomingMessage, number>();
  private total = 0;

  read(incoming: IncomingMessage): Promise<Buffer | Verdict> | Verdict {
    const tooLarge: Verdict = { reason: "too_large", detail: `the limit is ${LARGEST_BODY / MB} MB` };
    if (Number(incoming.headers["content-length"]) > LARGEST_BODY) return tooLarge;
    return new Promise((resolve) => {
      const chunks: Buffer[] = [];
      const finish = (result: Buffer | Verdict) => {
        incoming.off("data", take);
        chunks.length = 0;
        this.release(incoming);
        resolve(result);
      };
      const take = (chunk: Buffer) => {
        chunks.push(chunk);
        if (this.hold(incoming, chunk.length) > LARGEST_BODY) finish(tooLarge);
        else if (this.total > ALL_BODIES) this.dropLargest();
      };
      incoming.on("data", take);
      incoming.on("end", () => finish(Buffer.concat(chunks)));
      incoming.on("close", () => finish({ reason: "incomplete" }));
    });
  }

  private hold(incoming: IncomingMessage, bytes: number): number {
    const size = (this.sizes.get(incoming) ?? 0) + bytes;
    this.sizes.set(incoming, size);
    this.total += bytes;
    return size;
  }

  private release(incoming: IncomingMessage): void {
    this.total -= this.sizes.get(incoming) ?? 0;
    this.sizes.delete(incoming);
  }

  /** Real deliveries are small, so large unfinished ones must never keep them out. */
  private dropLargest(): void {
    const [largest] = [...this.sizes].reduce((a, b) => (b[1] > a[1] ? b : a));
    this.release(largest);
    largest.destroy();
  }
}
