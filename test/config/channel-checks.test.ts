import { expect, test } from "vitest";
import { testProject } from "../support/project.ts";

const channels = {
  ops: { type: "slack", url: { env: "SLACK_URL" } },
  mail: { type: "email", url: { env: "SMTP_URL" }, from: "a@agency.test" },
};

test.each([
  [{ deliver: { channel: "opps" } }, 'has no channel "opps". Did you mean "ops"?'],
  [{ deliver: { channel: "ops", to: "a@b.test" } }, "deliver.to: works only with email"],
  [{ deliver: { channel: "ops", attach: "a.pdf" } }, "deliver.attach: works only with email and http"],
  [{ deliver: { channel: "mail" } }, "an email needs recipients"],
  [{ deliver: { channel: "mail", to: "item.email" } }, "expected an email address"],
  [{ notify: { failure: "mail" } }, 'give the channel "mail" a `to`'],
])("refuses %j", (job, said) => {
  expect(() => testProject({ settings: { channels }, jobs: { job } })).toThrow(said);
});

test.each([
  [
    { type: "slack", url: "hooks.slack.com/private" },
    /^runleash.yaml:\d+: channels.ops.url: expected a URL such as/,
  ],
  [{ type: "slak", url: "https://a.test" }, /Did you mean "slack"/],
  [{ type: "smtp" }, /Choose from: .*email/],
  [{ ...channels.mail, to: "{{item.email}}" }, /expected an email address, without placeholders/],
])("refuses the channel %j", (ops, said) => {
  expect(() => testProject({ settings: { channels: { ops } } })).toThrow(said);
});
