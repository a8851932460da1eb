import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { onCleanUp } from "./cleanup.js";
import { BINARY } from "./project.js";

/** Starts a program that runs until it is stopped, at the latest when the benchmark ends. */
export function startServer(project, program, args) {
  const child = project.exec(program, args, {
    all: true,
    buffer: false,
    reject: false,
    forceKillAfterDelay: false,
  });
  const lines = new EventEmitter();
  let latest = [];
  createInterface(child.all).on("line", (line) => {
    latest = [...latest.slice(-9), line];
    lines.emit("line", line);
  });
  const stop = async () => {
    child.kill();
    await child;
  };
  onCleanUp(stop);

  /** Resolves with the line once `count` more lines have matched. */
  async function logs(pattern, count = 1) {
    const waiting = new EventEmitter();
    let left = count;
    const hear = (line) => pattern.test(line) && --left === 0 && waiting.emit("done", [line]);
    lines.on("line", hear);
    const ending = await Promise.race([once(waiting, "done"), child]);
    lines.off("line", hear);
    if (!Array.isArray(ending))
      throw new Error(`${ending.shortMessage ?? "It ended"}:\n${latest.join("\n")}`);
    return String(ending);
  }

  return { pid: child.pid, signal: (name) => child.kill(name), logs, stop };
}

/** Resolves once the daemon is ready. `startedIn` is in ms, and `url` is the webhook listener's. */
export async function startDaemon(project) {
  const began = performance.now();
  const daemon = startServer(project, process.execPath, [BINARY, "start"]);
  const ready = await daemon.logs(/\bready:/);
  if (/with errors/.test(ready)) await project.runleash("check");
  return {
    ...daemon,
    startedIn: performance.now() - began,
    url: /webhooks at (\S+)\/hooks/.exec(ready)?.[1],
  };
}

/** Signs in to a running daemon's dashboard, and returns a function that loads a page. */
export async function signIn(project) {
  const { stdout: link } = await project.runleash("dashboard");
  const { headers } = await fetch(link, { redirect: "manual" });
  const cookie = headers.get("set-cookie").split(";")[0];
  return async (path) => {
    const response = await fetch(new URL(path, link), { headers: { cookie } });
    const body = await response.text();
    if (!response.ok) throw new Error(`${path}: ${body}`);
  };
}
