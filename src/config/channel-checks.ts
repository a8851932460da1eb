import { hasOwnRecipient } from "./channel-schema.ts";
import type { Complaint, KeyPath } from "./problems.ts";
import type { Settings } from "./project-schema.ts";
import type { ChannelDelivery } from "./step-schema.ts";
import { suggest } from "./suggest.ts";

export function checkNotify(notify: Settings["notify"], settings: Settings): Complaint[] {
  return Object.entries(notify).flatMap(([kind, names = []]) =>
    names.flatMap((name, index) => {
      const path = ["notify", kind, index];
      const channel = findChannel(settings, name);
      if (!channel) return [{ path, message: unknownChannel(settings, name) }];
      if (hasOwnRecipient(channel)) return [];
      return [
        { path, message: `give the channel "${name}" a \`to\`: an alert never takes a step's address` },
      ];
    }),
  );
}

/** Whether the step asks only for what its channel can do. */
export function checkChannelDelivery(step: ChannelDelivery, path: KeyPath, settings: Settings): Complaint[] {
  const channel = findChannel(settings, step.channel);
  if (!channel) return [{ path: [...path, "channel"], message: unknownChannel(settings, step.channel) }];
  const complaints: Complaint[] = [];
  const complain = (key: string, message: string) => complaints.push({ path: [...path, key], message });
  const itsType = `"${step.channel}" is of type ${channel.type}`;
  if (step.to.length > 0 && channel.type !== "email") complain("to", `works only with email, and ${itsType}`);
  if (step.attach.length > 0 && channel.type !== "email" && channel.type !== "http")
    complain("attach", `works only with email and http, and ${itsType}`);
  if (step.to.length === 0 && !hasOwnRecipient(channel))
    complain(
      "channel",
      `an email needs recipients: add \`to\` to this step or to the channel "${step.channel}"`,
    );
  if (channel.type === "email" && step.to.some((to) => !to.includes("@") && !to.includes("{{")))
    complain("to", "expected an email address, or a placeholder such as {{item.email}}");
  return complaints;
}

export function findChannel({ channels }: Settings, name: string) {
  return Object.hasOwn(channels, name) ? channels[name] : undefined;
}

export function unknownChannel({ channels }: Settings, name: string): string {
  return `runleash.yaml has no channel "${name}". ${suggest(name, Object.keys(channels))}`;
}
