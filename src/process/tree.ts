import { randomUUID } from "node:crypto";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { messageOf } from "../errors.ts";
import { SECOND } from "../time.ts";
import { Family } from "./family.ts";
import { birthOf } from "./process-table.ts";
import { terminate } from "./terminate.ts";

/** Marks every process of one attempt at a run. */
export const TAG_VARIABLE = "RUNLEASH_TAG";
/** Marks one tree: a check runs under the same tag as the agent, and must not take it along when it ends. */
const TREE_VARIABLE = "RUNLEASH_TREE";

export interface Exit {
  exitCode?: number;
  signal?: string;
  spawnError?: Error & { code?: string };
}

export interface Tree {
  stdin: Writable;
  /** Both end once the tree is stopped, whoever still holds the pipes. */
  stdout: Readable;
  stderr: Readable;
  /** Of the main process alone. Never rejects. */
  exited: Promise<Exit>;
  /** Ends the process and all its descendants. Call it after `exited` too; calling twice is harmless. */
  stop(): Promise<void>;
}

export interface TreeOptions {
  tag: string;
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
}

export function startTree(command: string, args: string[], options: TreeOptions): Tree {
  try {
    return spawnTree(command, args, options);
  } catch (error) {
    return unstarted(Promise.resolve(new Error(messageOf(error))));
  }
}

/** Ends what a dead daemon left behind. It goes by the tag and never by a stored id, which may be reused. */
export async function reapTag(tag: string): Promise<void> {
  const family = new Family(`${TAG_VARIABLE}=${tag}`);
  await terminate(() => family.census());
}

function spawnTree(command: string, args: string[], { tag, cwd, env }: TreeOptions): Tree {
  const id = randomUUID();
  const child = execa(command, args, {
    cwd,
    env: { ...env, [TAG_VARIABLE]: tag, [TREE_VARIABLE]: id },
    extendEnv: false,
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) {
    return unstarted(
      child.then(({ code, originalMessage }) => Object.assign(new Error(originalMessage), { code })),
    );
  }

  const family = new Family(`${TREE_VARIABLE}=${id}`, birthOf(pid));
  const stdout = child.stdout.pipe(new PassThrough());
  const stderr = child.stderr.pipe(new PassThrough());
  let leftAtExit: Promise<number[] | undefined> | undefined;
  const exited = new Promise<Exit>((resolve) => {
    child.once("exit", (exitCode, signal) => {
      // The last moment at which the session's id is surely ours. If this fails, `stop` counts again.
      leftAtExit = family.census(pid).catch(() => undefined);
      resolve(signal ? { signal } : { exitCode: exitCode ?? 0 });
    });
  });

  async function census() {
    if (!leftAtExit) return family.census(pid);
    return (await leftAtExit)?.length === 0 ? [] : family.census();
  }

  async function stop() {
    await terminate(census);
    await Promise.race([child, sleep(SECOND, undefined, { ref: false })]);
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
    child.stdout.unpipe();
    child.stderr.unpipe();
    stdout.end();
    stderr.end();
  }

  let stopped: Promise<void> | undefined;
  // A program may exit without reading its input; its exit says more than the broken pipe does.
  child.stdin.on("error", () => {});
  return { stdin: child.stdin, stdout, stderr, exited, stop: () => (stopped ??= stop()) };
}

function unstarted(error: Promise<Error>): Tree {
  return {
    stdin: new PassThrough().resume(),
    stdout: new PassThrough().end(),
    stderr: new PassThrough().end(),
    exited: error.then((spawnError) => ({ spawnError })),
    stop: async () => {},
  };
}
