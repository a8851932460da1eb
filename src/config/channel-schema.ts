import * as z from "zod";
import { secret, section } from "./fields.ts";

export const channelSchema = z.discriminatedUnion("type", [
  section({ type: z.literal("slack"), url: secret }),
  section({ type: z.literal("http"), url: secret }),
]);

export type ChannelConfig = z.output<typeof channelSchema>;
