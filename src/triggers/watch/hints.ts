import { resolve } from "node:path";
import { FSWatcher } from "chokidar";
import type { Service } from "../../runtime.ts";
import { codeOf } from "./disk.ts";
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

/** Resolves once every folder that may hold a selected file is watched. */
export async function startHints(
  selection: Selection,
  roots: string[],
  listener: HintListener,
): Promise<Service> {
  const watcher = new FSWatcher({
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
