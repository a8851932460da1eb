import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

export interface LiveProcess {
  pid: number;
  parent: number;
  session: number;
  /** With `pid`, tells this process from a later one that gets the same id. */
  born: number;
  /** Whether it was started with this `NAME=value` in its environment. */
  carries(mark: string): Promise<boolean>;
}

const MOST_LISTINGS = 5;
const MOST_READS = 20;

export const listProcesses = process.platform === "linux" ? listFromProc : listFromPs;

/** No descendant of this child is older. Zero where that cannot be learnt cheaply. */
export function birthOf(pid: number): number {
  return readStat(pid)?.born ?? 0;
}

async function listFromProc(): Promise<LiveProcess[]> {
  const seen = new Set<number>();
  const found: LiveProcess[] = [];
  // A process can fork and exit between the listing and the read, so list until nothing is new.
  for (let listing = 0; listing < MOST_LISTINGS; listing++) {
    const fresh = readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid > 0 && !seen.has(pid));
    if (fresh.length === 0) break;
    for (const pid of fresh) {
      seen.add(pid);
      const stat = readStat(pid);
      if (!stat || stat.state === "Z") continue;
      found.push({ ...stat, carries: async (mark) => (await readEnvironment(pid)).includes(mark) });
    }
  }
  return found;
}

function readStat(pid: number) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The program's name comes first, in brackets, and may itself hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, parent, , session] = fields;
    return { pid, state, parent: Number(parent), session: Number(session), born: Number(fields[19]) };
  } catch {
    return undefined; // It has just ended.
  }
}

async function readEnvironment(pid: number): Promise<string[]> {
  for (let reads = 0; reads < MOST_READS; reads++) {
    const entries = await readFile(`/proc/${pid}/environ`, "utf8").catch(() => undefined);
    if (entries !== "") return entries?.split("\0") ?? [];
    // In the middle of an exec the environment reads as empty. A sleeping process is not in one.
    if (reads > 0 && !/[RD]/.test(readStat(pid)?.state ?? "")) break;
    await sleep(reads);
  }
  return [];
}

/** For macOS, whose `ps` shows no session: the process group stands in for it. */
export async function listFromPs(): Promise<LiveProcess[]> {
  const columns = ["pid", "ppid", "pgid", "state", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
  const ps = execa("/bin/ps", ["axeww", ...columns], { env: { LC_ALL: "C" }, extendEnv: false, lines: true });
  return (await ps).stdout.flatMap((line) => {
    const [pid, parent, group, state = "", ...rest] = line.trim().split(/ +/);
    if (!/^\d+$/.test(pid ?? "") || state.startsWith("Z")) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      session: Number(group),
      born: Date.parse(rest.slice(0, 5).join(" ")),
      carries: async (mark: string) => rest.includes(mark),
    };
  });
}
