import { EventEmitter, once } from "node:events";
import { dirname, resolve } from "node:path";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import { loadProjectBase } from "../../src/config/project-base.ts";
import { findRuns } from "../../src/operations/runs.ts";
import { openStore } from "../../src/store/open.ts";
import { scratchFolder } from "./project.ts";

const BINARY = resolve("dist/main.js");

/** Runs the built binary in a project, with a scratch HOME and only the variables in `env`. Never rejects. */
export function runleash(folder, args, { env = {}, ...options } = {}) {
  const clean = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: env.HOME ?? scratchFolder(),
    TZ: "UTC",
    ...env,
  };
  return execa(process.execPath, [BINARY, ...args], {
    cwd: folder,
    env: clean,
    extendEnv: false,
    reject: false,
    all: true,
    ...options,
  });
}

/** What a command prints with --json. */
export async function runleashJson(folder, args, options = {}) {
  const { stdout, stderr } = await runleash(folder, [...args, "--json"], options);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Starts `runleash start` and resolves once it is ready. It is stopped when the test ends. */
export async function startDaemon(folder, { env = {}, args = [] } = {}) {
  const child = runleash(folder, ["start", ...args], { env, buffer: false });
  const news = new EventEmitter().setMaxListeners(0);
  let log = "";
  let hasExited = false;
  child.all.on("data", (chunk) => {
    log += chunk;
    news.emit("news");
  });
  const exited = child.finally(() => {
    hasExited = true;
    news.emit("news");
  });
  /** The second signal interrupts running runs. */
  const stop = () => {
    child.kill("SIGTERM");
    child.kill("SIGINT");
    return exited;
  };
  onTestFinished(stop);

  /** Resolves with the match once the log has one, after `from` characters. */
  async function logged(pattern, from = 0) {
    for (;;) {
      const match = log.slice(from).match(pattern);
      if (match) return match;
      if (hasExited) throw new Error(`The daemon exited without logging ${pattern}:\n${log}`);
      await once(news, "news");
    }
  }

  await logged(/ready.*\n/);
  return {
    pid: child.pid,
    /** Of the webhook listener, if there is one. */
    url: log.match(/webhooks at (\S+?)\/hooks/)?.[1],
    log: () => log,
    logged,
    exited,
    stop,
    signal: (name) => child.kill(name),
    kill() {
      child.kill("SIGKILL");
      return exited;
    },
    reload() {
      const from = log.length;
      child.kill("SIGHUP");
      return logged(/reload(ed| failed)/, from);
    },
  };
}

/** The project's runs, oldest first, read straight from its store. */
export async function storedRuns(folder, env = {}) {
  const db = await openStore(loadProjectBase(folder, env));
  const runs = await findRuns(db, { limit: 100_000 }, { withResults: true }).finally(() => db.destroy());
  return runs.reverse();
}

/** Retries `check` until it stops throwing: for news from another process, which sends us no event. */
export function eventually(check, timeout = 40_000) {
  return vi.waitFor(check, { timeout, interval: 50 });
}
