// What a live process uses, from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";

/** Resident now, or with "VmHWM" at its peak. A megabyte is a million bytes. */
export function megabytes(pid, field = "VmRSS") {
  const [, kibibytes] = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"));
  return (kibibytes * 1024) / 1e6;
}

/** The CPU time of all its threads so far, in ms. */
export function cpuTime(pid) {
  return perThread(pid, "schedstat").reduce((sum, line) => sum + Number.parseInt(line, 10) / 1e6, 0);
}

export function openFiles(pid) {
  return readdirSync(`/proc/${pid}/fd`).length;
}

/** How many processes have this `NAME=value` in their environment: it finds orphans too. */
export function processesWith(variable) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d/.test(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(variable);
    } catch {
      return false; // It has just ended, or is another user's.
    }
  }).length;
}

function perThread(pid, file) {
  return readdirSync(`/proc/${pid}/task`).map((id) =>
    readFileSync(`/proc/${pid}/task/${id}/${file}`, "utf8"),
  );
}
