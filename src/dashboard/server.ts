import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { isLoopback, urlOf } from "../addresses.ts";
import { messageOf } from "../errors.ts";
import { recordWhereabouts } from "../operations/dashboard-access.ts";
import type { Runtime, Service } from "../runtime.ts";

/** Serves the pages, /metrics and /healthz. It never throws: jobs matter more than looking at them. */
export async function startDashboard(
  runtime: Runtime,
  health: () => Promise<string | undefined>,
): Promise<Service> {
  const { log } = runtime;
  const { settings, stateFolder } = runtime.project;
  // Loaded at the first request, so a daemon that nobody looks at does not carry it.
  let handler: Promise<RequestListener> | undefined;
  const server = createServer((request, response) => {
    handler ??= import("./app.tsx").then(({ createHandler }) => createHandler(runtime, health));
    handler
      .then((handle) => handle(request, response))
      .catch((error) => {
        log.error(`dashboard: ${messageOf(error)}`);
        response.destroy();
      });
  });
  server.maxConnections = 128;

  async function listen() {
    if (!settings.dashboard) return { problem: "The dashboard is turned off in runleash.yaml." };
    const { host, port } = settings.dashboard;
    try {
      await once(server.listen(port, host), "listening");
    } catch (error) {
      const problem = `The dashboard cannot listen: ${messageOf(error)}. Jobs run all the same. Set \`dashboard\` in runleash.yaml to a free address, and restart.`;
      log.warn(problem);
      return { problem };
    }
    server.on("error", (error) => log.error(`dashboard: ${messageOf(error)}`));
    const url = urlOf({ host, port: (server.address() as AddressInfo).port });
    log.info(`dashboard at ${url}; \`runleash dashboard\` prints the link that signs you in`);
    if (!isLoopback(host)) log.warn("The dashboard is open to the network, and has no TLS of its own.");
    return { url };
  }

  try {
    recordWhereabouts(stateFolder, await listen());
  } catch (error) {
    log.error(`dashboard: ${messageOf(error)}`);
  }
  return { stop: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()) };
}
