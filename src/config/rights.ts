import type { Job } from "./job.ts";
import type { Complaint } from "./problems.ts";

/** Whether the agent itself can change anything: if so, a run that was cut short is never repeated unasked. */
export function canWrite(job: Job): boolean {
  return (
    job.tools.some(({ tool }) => tool === "Edit" || tool === "Write" || tool === "Bash") ||
    Object.values(job.mcp).some((server) => server.write_tools.length > 0)
  );
}

/** The job's rights that need `trusted: true`, each named in a few words. */
export function wideRights(job: Job): Complaint[] {
  return job.tools.flatMap(({ tool, scope }, index) =>
    (tool === "Edit" || tool === "Write") && !scope
      ? [{ path: ["tools", index], message: `unscoped ${tool}` }]
      : [],
  );
}
