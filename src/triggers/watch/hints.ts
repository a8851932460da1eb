import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { Readable } from "node:stream";
import { FSWatcher } from "chokidar";
import { codeOf } from "../../errors.ts";
import type { Service } from "../../runtime.ts";
import { statsOf } from "./disk.ts";
import type { Selection } from "./selection.ts";

/** The kernel drops events when its queue is full, and Node does not say so. This many at once is the sign. */
const FLOOD = 1000;

export interface HintListener {
  /** Something may have happened to this file. */
  file(path: string): void;
  /** Something may have happened anywhere: a folder came, went or moved. */
  anywhere(): void;
  /** The system has no more watches to give, so hints are being missed. */
  exhausted(code: string): void;
}

/** chokidar stats every entry of every folder before it asks what to ignore: 200 MB and a second on 50,000 files. */
class FolderWatcher extends FSWatcher {
  override createScanStream(folder: string) {
    // Of the stream that it would make itself, chokidar uses only the events, and each entry's name and stats.
    return Readable.from(subfoldersOf(folder)) as ReturnType<FSWatcher["createScanStream"]>;
  }
}

function* subfoldersOf(folder: string) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const { name } of entries) {
    const fullPath = resolve(folder, name);
    yield { path: name, fullPath, stats: statsOf(fullPath) };
  }
}

/** Resolves once every folder that may hold a selected file is watched. */
export async function startHints(
  selection: Selection,
  roots: string[],
  listener: HintListener,
): Promise<Service> {
  const watcher = new FolderWatcher({
    backend: "native",
    followSymlinks: false,
    ignoreInitial: true,
    atomic: false,
    // chokidar keeps kilobytes for each file that it tracks, so it tracks only folders. Their raw events name the files.
    ignored: (path, stats) => !selection.mayHold(path) || stats?.isDirectory() === false,
  });
  let atOnce = 0;
  const endBatch = () => {
    if (atOnce > FLOOD) listener.anywhere();
    atOnce = 0;
  };
  watcher.on("raw", (_, name, details) => {
    if (atOnce++ === 0) setImmediate(endBatch);
    const path = name && resolve((details as { watchedPath: string }).watchedPath, name);
    if (!path) listener.anywhere();
    else if (selection.includes(path)) listener.file(path);
  });
  watcher.on("all", listener.anywhere);
  watcher.on("error", (error) => {
    const code = codeOf(error);
    if (code === "ENOSPC" || code === "EMFILE" || code === "ENFILE") listener.exhausted(code);
    else listener.anywhere();
  });
  await new Promise<void>((ready) => watcher.once("ready", ready).add(roots));
  return { stop: () => watcher.close() };
}
