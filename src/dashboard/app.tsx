import type { RequestListener } from "node:http";
import { basename, join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { JSX } from "hono/jsx/jsx-runtime";
import { messageOf, Refusal, UsageError } from "../errors.ts";
import { filesOfRun } from "../operations/runs.ts";
import { packageRoot } from "../package.ts";
import { redact } from "../redaction.ts";
import type { Runtime } from "../runtime.ts";
import { actions } from "./actions.ts";
import { knownHost, sameOrigin, signedIn, strictHeaders } from "./guards.ts";
import { metrics } from "./metrics.ts";
import { ErrorPage } from "./pages/error.tsx";
import { overviewPage } from "./pages/overview.tsx";
import { runPage } from "./pages/run.tsx";
import { runsPage } from "./pages/runs.tsx";
import { spendPage } from "./pages/spend.tsx";
import { webhooksPage } from "./pages/webhooks.tsx";

export function createHandler(runtime: Runtime, health: () => Promise<string | undefined>): RequestListener {
  const app = new Hono({ strict: false })
    .use(strictHeaders, knownHost(runtime.project), sameOrigin)
    .use((context, next) => {
      context.header("cache-control", "no-store");
      return next();
    })
    .get("/assets/*", serveStatic({ root: join(packageRoot, "dist") }))
    .get("/healthz", async (context) => {
      const problem = await health();
      return context.text(`${redact(problem ?? "ok")}\n`, problem ? 503 : 200);
    })
    .use(signedIn(runtime.project))
    .get("/", async (context) => show(context, await overviewPage(runtime, await health())))
    .get("/runs", async (context) => show(context, await runsPage(runtime, context.req.query())))
    .get("/runs/:run", async (context) => show(context, await runPage(runtime, context.req.param("run"))))
    .get("/runs/:run/file", (context) => download(context, runtime, context.req.param("run")))
    .get("/spend", async (context) => show(context, await spendPage(runtime)))
    .get("/webhooks", async (context) => show(context, await webhooksPage(runtime)))
    .get("/metrics", async (context) => {
      const registry = await metrics(runtime, await health());
      return context.body(await registry.metrics(), 200, { "content-type": registry.contentType });
    })
    .route("/", actions(runtime))
    .notFound((context) => explain(context, 404, "There is no such page."))
    .onError((error, context) => {
      if (error instanceof HTTPException) return explain(context, error.status, error.message);
      if (error instanceof UsageError) return explain(context, 404, error.message);
      if (error instanceof Refusal) return explain(context, 409, error.message);
      runtime.log.error(`dashboard: ${messageOf(error)}`);
      return explain(context, 500, "The daemon's log says what went wrong.");
    });
  return getRequestListener(app.fetch);
}

async function show(context: Context, page: JSX.Element): Promise<Response> {
  return context.html(`<!doctype html>${redact(String(await page))}`);
}

function explain(context: Context, status: HTTPException["status"], message: string) {
  context.status(status);
  if (!context.req.header("accept")?.includes("text/html")) return context.text(`${redact(message)}\n`);
  return show(context, <ErrorPage status={status} message={message} />);
}

/** Always as a download: a report is never opened as one of our pages. */
async function download(context: Context, { db }: Runtime, run: string): Promise<Response> {
  const file = (await filesOfRun(db, run)).find(({ name }) => name === context.req.query("name"));
  if (!file) return context.notFound();
  return context.body(new Uint8Array(file.content), 200, {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename="${basename(file.name).replace(/[^\w.-]/g, "_")}"`,
  });
}
