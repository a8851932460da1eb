import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { urlOf } from "../../addresses.ts";
import type { Address } from "../../config/fields.ts";
import { messageOf, Refusal } from "../../errors.ts";
import { SECOND } from "../../time.ts";

export const MOST_CONNECTIONS = 512;

/** An HTTP server that slow and idle clients cannot fill. */
export async function listen(
  address: Address,
  handle: RequestListener,
): Promise<{ server: Server; url: string }> {
  const server = createServer(
    { headersTimeout: 10 * SECOND, requestTimeout: 30 * SECOND, connectionsCheckingInterval: 5 * SECOND },
    handle,
  );
  makeRoomForNewcomers(server);
  try {
    await once(server.listen(address.port, address.host), "listening");
  } catch (error) {
    throw new Refusal(
      `Cannot listen for webhooks: ${messageOf(error)}. Set \`listen\` in runleash.yaml to a free address.`,
    );
  }
  return { server, url: urlOf({ host: address.host, port: (server.address() as AddressInfo).port }) };
}

/** A plain cap would turn newcomers away. This closes the connection that has gone longest without a request. */
function makeRoomForNewcomers(server: Server): void {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    const [oldest] = sockets;
    if (oldest && sockets.size >= MOST_CONNECTIONS) sockets.delete(oldest.destroy());
    sockets.add(socket.on("close", () => sockets.delete(socket)));
  });
  server.on("request", ({ socket }) => {
    if (sockets.delete(socket)) sockets.add(socket);
  });
}
