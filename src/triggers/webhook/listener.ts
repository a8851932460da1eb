import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { messageOf } from "../../errors.ts";
import { redact } from "../../redaction.ts";
import type { Runtime, Service } from "../../runtime.ts";
import { answerFor } from "./answer.ts";
import { Receiver } from "./receiver.ts";
import { listen } from "./server.ts";

export interface WebhookOptions {
  /** What is wrong with the daemon, if anything. */
  health(): Promise<string | undefined>;
}

/** Serves /hooks/JOB and /healthz. Jobs are looked up for each request, so a reload needs no restart. */
export async function startWebhooks(
  runtime: Runtime,
  { health }: WebhookOptions,
): Promise<Service & { url: string }> {
  const receiver = new Receiver(runtime);
  const app = new Hono<{ Bindings: HttpBindings }>({ strict: false })
    .all("/hooks/:job", async ({ req, env }) =>
      answerFor(await receiver.receive(req.param("job"), env.incoming, () => req.query())),
    )
    .get("/healthz", async (context) => {
      const problem = await health().catch(messageOf);
      return problem ? context.text(`${redact(problem)}\n`, 503) : context.text("ok\n");
    })
    .notFound((context) =>
      context.req.method === "POST"
        ? answerFor(receiver.misaddressed(context.req.path))
        : context.text("Not found\n", 404),
    )
    .onError((error, context) => {
      runtime.log.error(`webhooks: ${messageOf(error)}`);
      return context.body(null, 500);
    });

  const { server, url } = await listen(runtime.project.settings.listen, getRequestListener(app.fetch));
  server.on("error", (error) => runtime.log.error(`webhooks: ${messageOf(error)}`));
  receiver.checkSecrets();

  return {
    url,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      await receiver.idle();
      // The answers to what was just stored go out in this turn of the loop.
      await new Promise(setImmediate);
      server.closeAllConnections();
      await closed;
      await receiver.stop();
    },
  };
}
