import * as z from "zod";
import { checkedText } from "./checked-text.ts";
import { duration, flag, oneOrMany, section, withShortForm } from "./fields.ts";
import { checkPattern } from "./watch-pattern.ts";

const patterns = oneOrMany(checkedText(checkPattern));

export const watchSchema = withShortForm(
  section({
    paths: patterns
      .refine((paths) => paths.length > 0, "needs a file, a folder or a pattern")
      .describe("Files, folders or patterns, such as inbox/**/*.md."),
    ignore: patterns.default([]),
    debounce: duration.prefault("2s").describe("How long the files must be quiet before a run starts."),
    max_wait: duration.prefault("60s").describe("How long a steady stream of changes can put a run off."),
    poll: flag.default(false).describe("Look at the files at intervals, as a network mount needs."),
    deletions: flag.default(false).describe("Whether deleting a file is enough to start a run."),
  }),
  "paths",
  oneOrMany(z.string()),
);

export type WatchTrigger = z.output<typeof watchSchema>;
