import { loadProject, requireJob } from "../../config/project.ts";
import { LOCK_FILE } from "../../hooks/lock.ts";
import { type VettedHook, vetJob } from "../../operations/vet.ts";
import { type Options, print, printJson, printTable, styled } from "../output.ts";

const STYLES = { blocks: "bold", passes: "dim", fails: "red", error: "red", warning: "yellow" } as const;

export async function vet({ directory, json }: Options, name: string): Promise<void> {
  const project = loadProject(directory);
  const report = await vetJob(project, requireJob(project, name));
  const { file, hooks, pinned } = report;
  if (pinned.length === 0) process.exitCode = 2;
  if (json) return printJson(report);
  for (const hook of hooks) printHook(file, hook);
  if (pinned.length === 0) return print("Nothing was pinned. Fix the errors, then vet again.");
  print(`Pinned in ${LOCK_FILE}: ${pinned.join(", ")}`);
  print("A change to any of them stops the job until you vet it again.");
}

function printHook(file: string, { event, matcher, when, does, probes, findings }: VettedHook): void {
  print(styled("bold", matcher ? `${event} on ${matcher}` : event), `: ${when}\n  ${does}`);
  printTable(
    probes.map(({ outcome, sample, said }) => [styled(STYLES[outcome], outcome), sample, said]),
    "  ",
  );
  for (const { level, line, message } of findings) {
    print(styled(STYLES[level], `  ${level}: `), `${file}:${line}: ${message}`);
  }
  print();
}
