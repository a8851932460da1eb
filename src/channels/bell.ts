import type { Sending } from "./channel.ts";
import { heading } from "./layout.ts";

/** Rings the terminal that runleash runs in. It uses stderr, since stdout may be a result on its way to a file. */
export function ringBell({ message }: Sending): void {
  process.stderr.write(`\x07${heading(message)}\n`);
}
