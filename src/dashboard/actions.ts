import { Hono } from "hono";
import { approveRuns, cancelRuns, rejectRuns, retryRuns } from "../operations/control.ts";
import { queueRun } from "../operations/manual-event.ts";
import { pause, resume } from "../operations/pause.ts";
import type { Runtime } from "../runtime.ts";
import { runPath, runsPath } from "./paths.ts";

const RUN_ACTIONS = { approve: approveRuns, reject: rejectRuns, retry: retryRuns, cancel: cancelRuns };
const SEE_OTHER = 303;

/** Each action is one of the CLI's operations, and then the page that shows its effect. */
export function actions(runtime: Runtime): Hono {
  const app = new Hono();
  for (const [name, act] of Object.entries(RUN_ACTIONS)) {
    app.post(`/runs/:run/${name}`, async (context) => {
      const [id = ""] = await act(runtime, { run: context.req.param("run") });
      return context.redirect(runPath(id), SEE_OTHER);
    });
  }
  for (const [name, act] of Object.entries({ pause, resume })) {
    app.on("POST", [`/${name}`, `/jobs/:job/${name}`], async (context) => {
      await act(runtime, context.req.param("job"));
      return context.redirect("/", SEE_OTHER);
    });
  }
  return app.post("/jobs/:job/run", async (context) => {
    const job = context.req.param("job");
    const [id, ...more] = await queueRun(runtime, { job });
    return context.redirect(id && more.length === 0 ? runPath(id) : runsPath({ job }), SEE_OTHER);
  });
}
