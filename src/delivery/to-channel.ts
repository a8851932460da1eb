import { ChannelError, send } from "../channels/send.ts";
import { fill, fillRequired } from "../config/placeholders.ts";
import type { ChannelDelivery } from "../config/step-schema.ts";
import { type DeliveryContext, fileOf, type Parcel, StepFailure } from "./parcel.ts";

export async function deliverToChannel(
  step: ChannelDelivery,
  parcel: Parcel,
  { project, run, values }: DeliveryContext,
  key: string,
): Promise<void> {
  try {
    await send(project, step.channel, {
      kind: "result",
      id: key,
      job: run.job,
      title: fill(step.subject ?? "", values) || [run.job, run.item, run.date].filter(Boolean).join(", "),
      text: parcel.text.toString(),
      to: step.to.map((recipient) => fillRequired(recipient, values)),
      attachments: step.attach.map((name) => fileOf(parcel, fill(name, values))),
    });
  } catch (error) {
    if (!(error instanceof ChannelError)) throw error;
    const { permanent, outcomeUnknown, retryAfter } = error;
    throw new StepFailure(error.message, { transient: !permanent, outcomeUnknown, retryAfter });
  }
}
