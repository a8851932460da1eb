import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { userInfo } from "node:os";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { baseEnvironment } from "../../src/process/environment.ts";
import { reapTag, startTree, TAG_VARIABLE } from "../../src/process/tree.ts";
import { isAlive } from "../support/processes.ts";

function shell(script, tag = randomUUID()) {
  return startTree("sh", ["-c", script], { tag, cwd: "/", env: baseEnvironment() });
}

async function firstPid({ stdout }) {
  return Number((await once(stdout, "data"))[0]);
}

function stranger(env) {
  const child = spawn("sleep", ["300"], { env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => child.kill("SIGKILL"));
  return child.pid;
}

const REPORT_AND_WAIT = "echo $$; exec sleep 300";

test.concurrent.each(
  Object.entries({
    "holds stdout": `sh -c '${REPORT_AND_WAIT}' &`,
    "calls setsid, ignores SIGTERM and is orphaned": `setsid sh -c 'trap "" TERM; ${REPORT_AND_WAIT}' &`,
    "clears its environment and is orphaned": `env -i sh -c '${REPORT_AND_WAIT}' &`,
    "clears its environment, calls setsid and ignores SIGTERM while its parent lives": `env -i setsid sh -c 'trap "" TERM; ${REPORT_AND_WAIT}' & wait`,
    "is stopped": "sh -c 'echo $$; kill -STOP $$' & wait",
  }),
)("a descendant that %s is gone after stop", async (_, script) => {
  const tree = shell(script);
  const pid = await firstPid(tree);
  if (script.endsWith("&")) await tree.exited;
  expect(isAlive(pid)).toBe(true);
  await tree.stop();
  expect(isAlive(pid)).toBe(false);
  expect(await text(tree.stdout)).toBe("");
});

test("200 trees that each leave a process in a session of its own leave none", async () => {
  async function leaveOne() {
    const tree = shell("setsid sleep 300 & echo $!");
    await tree.exited;
    await tree.stop();
    return Number(await text(tree.stdout));
  }
  const pids = [];
  while (pids.length < 200) pids.push(...(await Promise.all(Array.from({ length: 4 }, leaveOne))));
  expect(pids.filter((pid) => !(pid > 0) || isAlive(pid))).toEqual([]);
});

test("SIGTERM comes first, and last words are kept", async () => {
  const tree = shell("trap 'echo bye >&2; exit 3' TERM; echo $$; while :; do sleep 1 & wait; done");
  await firstPid(tree);
  await Promise.all([tree.stop(), tree.stop()]);
  expect(await tree.exited).toEqual({ exitCode: 3 });
  expect(await text(tree.stderr)).toContain("bye");
});

test("stopping a tree spares another with the same tag", async () => {
  const tag = randomUUID();
  const check = shell(REPORT_AND_WAIT, tag);
  const agent = shell(REPORT_AND_WAIT, tag);
  const pid = await firstPid(agent);
  await check.stop();
  expect(isAlive(pid)).toBe(true);
  await agent.stop();
  expect(await agent.exited).toEqual({ signal: "SIGTERM" });
});

test("reapTag ends the tagged processes and their children, and spares look-alikes", async () => {
  const tag = randomUUID();
  const tagged = [
    await firstPid(shell(`env -i setsid sh -c '${REPORT_AND_WAIT}' & wait`, tag)),
    stranger({ [TAG_VARIABLE]: tag }),
  ];
  const others = [{}, { [TAG_VARIABLE]: `${tag}0` }, { NOTE: `${TAG_VARIABLE}=${tag}` }].map(stranger);
  await reapTag(tag);
  expect(tagged.filter(isAlive)).toEqual([]);
  expect(others.filter(isAlive)).toEqual(others);
});

test.each([
  ["no-such-program", [], /ENOENT/],
  ["echo", ["a\0b"], /null bytes/],
  ["echo", ["x".repeat(3_000_000)], /E2BIG/],
])("a start that fails (%s, case %#) comes back in the usual shape", async (program, args, cause) => {
  const tree = startTree(program, args, { tag: "unused", cwd: "/", env: baseEnvironment() });
  tree.stdin.end("ignored");
  expect((await tree.exited).spawnError.message).toMatch(cause);
  await tree.stop();
  expect(await text(tree.stdout)).toBe("");
});

test("the base environment fills the account in and inherits nothing else", () => {
  const { username, homedir } = userInfo();
  const from = {
    PATH: ".::/opt/bin",
    TZ: "UTC",
    CLAUDECODE: "1",
    NOTIFY_SOCKET: "x",
    ANTHROPIC_API_KEY: "k",
  };
  const { PATH, ...rest } = baseEnvironment(from);
  expect(rest).toEqual({ HOME: homedir, USER: username, LOGNAME: username, TZ: "UTC" });
  expect(PATH.split(":").slice(0, 2)).toEqual(["/opt/bin", dirname(process.execPath)]);
});
