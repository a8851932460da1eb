import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { messageOf } from "../errors.ts";
import {
  type Answer,
  type ApiError,
  type ModelRequest,
  readRequest,
  toErrorBody,
  toEventStream,
} from "./messages.ts";

/** A string is an answer in plain text. */
export type Reply = string | Answer | ApiError;

/** Plays the model. To be slow, return a promise. */
export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
  stop(): Promise<void>;
}

/** A Messages API on loopback, for the real CLI to talk to. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    if (incoming.url?.split("?")[0] !== "/v1/messages") return fail(response, { status: 404 });
    const request = readRequest(await buffer(incoming), incoming.headers);
    requests.push(request);
    const reply = await script(request);
    const answer = typeof reply === "string" ? { text: reply } : reply;
    if ("status" in answer) return fail(response, answer);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(toEventStream(answer, request.body.model, randomBytes(8).toString("hex")));
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) =>
      fail(response, { status: 400, message: `The script failed: ${messageOf(error)}` }),
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function fail(response: ServerResponse, error: ApiError): void {
  response.writeHead(error.status, { "content-type": "application/json", ...error.headers });
  response.end(toErrorBody(error));
}
