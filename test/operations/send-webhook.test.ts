import { join } from "node:path";
import { expect, test } from "vitest";
import { sendWebhook } from "../../src/operations/send-webhook.ts";
import { scratchFolder } from "../support/project.ts";
import { testListener } from "../support/webhooks.ts";

const BODY = '{"id":820982911946154508,"action":"opened"}\n';

function send(hooks, content, { job = "hook", ...options } = {}) {
  const file = join(scratchFolder({ "event.json": content }), "event.json");
  return sendWebhook(hooks.runtime.project, job, file, { url: hooks.url(), ...options });
}

test.each([
  ..."github gitlab gitlab-token stripe slack shopify meta linear sentry standard svix generic"
    .split(" ")
    .map((from) => ({ from })),
  { from: "generic", prefix: "v=", encoding: "base64", timestamp_header: "x-time" },
])("signs for %j", async (webhook) => {
  const hooks = await testListener(webhook);
  const result = await send(hooks, BODY);
  expect(result).toMatchObject({ status: 200, outcome: "accepted", run: (await hooks.runs())[0].id });
  expect((await hooks.inputs())[0].text).toContain(BODY.slice(1));
});

test.each(["{}", '{"webhookTimestamp": 1}'])("stamps %s afresh for Linear", async (body) => {
  expect((await send(await testListener({ from: "linear" }), body)).outcome).toBe("accepted");
});

test("the event is the job's first, unless another is asked for", async () => {
  const hooks = await testListener({ events: ["issues.opened", "release"] });
  expect((await send(hooks, BODY, { event: "push" })).reason).toBe("other_event");
  expect((await send(hooks, BODY)).reason).toBe("accepted");
});

test("a file saved as UTF-16 is sent as UTF-8", async () => {
  const hooks = await testListener();
  await send(hooks, Buffer.from(`\uFEFF${BODY}`, "utf16le"));
  expect(await hooks.inputs()).toEqual([{ name: "input.json", text: BODY }]);
});

test("mistakes are named", async () => {
  const hooks = await testListener({ from: "stripe" }, { jobs: { manual: {} } });
  await expect(send(hooks, "{oops}")).rejects.toThrow(/event.json: .*JSON/);
  await expect(send(hooks, BODY, { job: "manual" })).rejects.toThrow("runleash run manual --input");
  await expect(send(hooks, BODY, { event: "push" })).rejects.toThrow("drop --event");
  await expect(send(hooks, BODY, { url: undefined })).rejects.toThrow("Is `runleash start` running?");
});
