import { expect, test } from "vitest";
import { runleash } from "../support/cli.ts";
import { startMailServer } from "../support/mail-server.ts";
import { projectFolder } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";

test("notify tests a channel, and says why one fails", async () => {
  const { url, accepted } = await startReceiver(({ url }) =>
    url === "/gone" ? { status: 404, body: "no_service" } : undefined,
  );
  const channels = { ops: { type: "slack", url }, gone: { type: "slack", url: `${url}/gone` } };
  const folder = projectFolder({ settings: { channels } });
  expect(await runleash(folder, ["notify", "ops"])).toMatchObject({
    exitCode: 0,
    all: "Sent a test message to ops.",
  });
  expect(accepted[0].text).toContain('The channel "ops" works.');
  expect(await runleash(folder, ["notify", "gone"])).toMatchObject({
    exitCode: 1,
    all: 'Channel "gone": HTTP 404: no_service',
  });
});

test("notify --to tests an email channel that has no recipient of its own", async () => {
  const { url, mails } = await startMailServer();
  const folder = projectFolder({
    settings: { channels: { mail: { type: "email", url, from: "a@agency.test" } } },
  });
  expect(await runleash(folder, ["notify", "mail"])).toMatchObject({
    exitCode: 2,
    all: expect.stringContaining("--to"),
  });
  await runleash(folder, ["notify", "mail", "--to", "me@agency.test"]);
  expect(mails).toMatchObject([{ recipients: ["me@agency.test"] }]);
});
