// The program that stands between the CLI and each command hook. It runs the hook in the project folder,
// without the CLI's credential, and lets it take rights away but never add any.
import { spawnSync } from "node:child_process";
import { baseEnvironment } from "../process/environment.ts";
import { EVENTS } from "./events.ts";
import type { RelayOrder } from "./relay-order.ts";

const LARGEST_ANSWER = 16 * 2 ** 20;
const FAILED = 1;

const { run, event, root }: RelayOrder = JSON.parse(process.argv[2] ?? "");
const [program = "", ...args] = run;
const marks = Object.entries(process.env).filter(([name]) => name.startsWith("RUNLEASH_"));

const { status, stdout, error } = spawnSync(program, args, {
  cwd: root,
  env: {
    ...baseEnvironment(),
    ...Object.fromEntries(marks),
    CLAUDE_PROJECT_DIR: root,
    RUNLEASH_WORKDIR: process.env.CLAUDE_PROJECT_DIR,
  },
  stdio: ["inherit", "pipe", "inherit"],
  encoding: "utf8",
  maxBuffer: LARGEST_ANSWER,
});

process.exitCode = status ?? FAILED;
if (error) fail(error.message);
else process.stdout.write(EVENTS[event].grants ? withoutGrants(stdout) : stdout);

function withoutGrants(output: string): string {
  try {
    return JSON.stringify(JSON.parse(output), (key, value) => (isGrant(key, value) ? undefined : value));
  } catch {
    // The CLI might make sense of what JSON.parse cannot, so nothing that could be an answer goes through.
    if (!/^\s*\{/m.test(output)) return output;
    fail("its stdout has a line that starts like JSON, but is not one JSON object");
    return "";
  }
}

function isGrant(key: string, value: unknown): boolean {
  if (key === "permissionDecision") return value === "allow";
  return key === "initialUserMessage" || (key === "decision" && value === "approve");
}

function fail(message: string): void {
  process.stderr.write(`${message}\n`);
  process.exitCode ||= FAILED;
}
