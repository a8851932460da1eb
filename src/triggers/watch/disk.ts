import { createHash } from "node:crypto";
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { codeOf } from "../../errors.ts";

// Node's asynchronous file calls cost several times as much on many small files, so these block, in short stretches.

const LONGEST_STRETCH = 10;

/** Reading a larger file would hold up the others for seconds, so its size and time stand for its content. */
const LARGEST_HASHED = 256 * 2 ** 20;

const chunk = Buffer.allocUnsafeSlow(2 ** 18);
let lastPause = 0;

/** Lets sockets and timers have their turn, if they have waited long enough. */
export async function breathe(): Promise<void> {
  if (performance.now() - lastPause < LONGEST_STRETCH) return;
  await setImmediate();
  lastPause = performance.now();
}

/** Changes whenever the file is written, even by a tool that puts the old modification time back. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return [size, mtimeMs, ctimeMs, ino].join(" ");
}

/** What `read` gives, or nothing if its path leads nowhere. */
export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ELOOP"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Does not follow a link. */
export function statsOf(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function realPathOf(path: string): string | undefined {
  return unlessMissing(() => realpathSync.native(path));
}

export interface Reading {
  stamp: string;
  hash: string;
  size: number;
  /** When it was last written or moved. */
  changedAt: number;
  content: Buffer | undefined;
}

/**
 * Hashes a regular file, and keeps its content if that is at most `keepUpTo` bytes.
 * Gives nothing if the file is gone, lies behind a link, or changed while it was read.
 */
export async function readStill(path: string, keepUpTo = -1): Promise<Reading | undefined> {
  await breathe();
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = unlessMissing(() => openSync(path, flags));
  if (file === undefined) return undefined;
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) return undefined;
    const { size, mtimeMs, ctimeMs } = stats;
    const content = size <= keepUpTo ? Buffer.alloc(size) : undefined;
    const hash = size > LARGEST_HASHED ? `${size} ${mtimeMs}` : await hashInto(file, size, content);
    if (content && realPathOf(dirname(path)) !== dirname(path)) return undefined;
    const stamp = stampOf(stats);
    const now = statsOf(path);
    return now && stampOf(now) === stamp ? { stamp, hash, size, changedAt: ctimeMs, content } : undefined;
  } finally {
    closeSync(file);
  }
}

async function hashInto(file: number, size: number, copy: Buffer | undefined): Promise<string> {
  const hash = createHash("sha256");
  for (let position = 0; position < size; ) {
    if (position > 0) await breathe();
    const length = readSync(file, chunk, 0, chunk.length, position);
    if (length === 0) break;
    hash.update(chunk.subarray(0, length));
    if (copy) chunk.copy(copy, position, 0, length);
    position += length;
  }
  return hash.digest("hex");
}
