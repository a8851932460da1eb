import * as z from "zod";
import { duration, flag, oneOrMany, section, text, withShortForm } from "./fields.ts";

export const watchSchema = withShortForm(
  section({
    paths: oneOrMany(text),
    ignore: oneOrMany(text).default([]),
    debounce: duration.prefault("2s"),
    max_wait: duration.prefault("60s"),
    poll: flag.default(false),
  }),
  "paths",
  oneOrMany(z.string()),
);

export type WatchTrigger = z.output<typeof watchSchema>;
