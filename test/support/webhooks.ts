import { createHmac } from "node:crypto";
import { onTestFinished } from "vitest";
import { readFile } from "../../src/store/files.ts";
import { startWebhooks } from "../../src/triggers/webhook/listener.ts";
import { testRuntime } from "./project.ts";

export const SECRET = "whsec_dGVzdC1zZWNyZXQtb2YtMzItYnl0ZXMtLS0tLS0tLS0=";

export function hmac(content, encoding = "hex", secret = SECRET) {
  return createHmac("sha256", secret).update(content).digest(encoding);
}

/** A request as GitHub sends it. An object is sent as JSON. */
export function fromGitHub(payload, headers = {}) {
  const body = typeof payload === "string" || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);
  return {
    body,
    headers: { "x-github-event": "issues", "x-hub-signature-256": `sha256=${hmac(body)}`, ...headers },
  };
}

export async function post(url, request) {
  const response = await fetch(url, { method: "POST", ...request });
  const text = await response.text();
  const isJson = response.headers.get("content-type") === "application/json";
  return { status: response.status, headers: response.headers, text, ...(isJson && JSON.parse(text)) };
}

export function webhookJob(webhook = {}) {
  return { on: { webhook: { from: "github", secret: SECRET, ...webhook } } };
}

/** A listener whose job `hook` has this trigger. No queue runs, so what it accepts stays queued. */
export async function testListener(webhook = {}, { jobs = {}, health = async () => {}, ...contents } = {}) {
  const runtime = await testRuntime({ jobs: { hook: webhookJob(webhook), ...jobs }, ...contents });
  const { db } = runtime;
  let listener = await startWebhooks(runtime, { health });
  onTestFinished(() => listener.stop());
  const runs = () => db.selectFrom("runs").selectAll().orderBy("seq").execute();
  return {
    runtime,
    runs,
    url: () => listener.url,
    post: (request, job = "hook") => post(`${listener.url}/hooks/${job}`, request),
    /** Also writes out the log and the signals. */
    async restart() {
      await listener.stop();
      listener = await startWebhooks(runtime, { health });
    },
    async inputs() {
      const files = await Promise.all((await runs()).map(({ event }) => readFile(db, event, "input")));
      return files.map(({ name, content }) => ({ name, text: content.toString() }));
    },
    async signals() {
      const rows = await db.selectFrom("signals").selectAll().orderBy("seq").execute();
      return rows.map(({ signal }) => JSON.parse(signal));
    },
  };
}
