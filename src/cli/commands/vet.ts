import { LOCK_FILE } from "../../hooks/lock.ts";
import type { VetReport, VettedHook } from "../../operations/vet.ts";

export function describeVetting({ file, hooks, pinned }: VetReport): string {
  const verdict =
    pinned.length > 0
      ? `Pinned in ${LOCK_FILE}: ${pinned.join(", ")}\nA change to any of them stops the job until you vet it again.`
      : "Nothing was pinned. Fix the errors, then vet again.";
  return [...hooks.map((hook) => describeHook(file, hook)), verdict].join("\n\n");
}

function describeHook(file: string, { event, matcher, when, does, probes, findings }: VettedHook): string {
  const lines = [
    does,
    ...probes.map(({ outcome, sample, said }) => `${outcome.padEnd(6)}  ${sample}${said && `  (${said})`}`),
    ...findings.map(({ level, line, message }) => `${level}: ${file}:${line}: ${message}`),
  ];
  return [`${event}${matcher ? ` on ${matcher}` : ""}: ${when}`, ...lines].join("\n  ");
}
