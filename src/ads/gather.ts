import { checkTimeZone } from "../config/time-zone.ts";
import { UsageError } from "../errors.ts";
import { dateIn } from "../time.ts";
import { type Day, fortnightBefore } from "./calendar.ts";
import { readExports } from "./export/files.ts";
import { type Facts, factsOf } from "./facts.ts";

const META_URL = "https://graph.facebook.com/v24.0";

export interface SourceOptions {
  weekOf?: Day;
  timezone?: string;
  currency?: string;
  conversion?: string;
  metaAccount?: string[];
  metaUrl?: string;
}

/** Reads every source that the command line names, and computes the week's figures. */
export async function gatherFacts(paths: string[], options: SourceOptions): Promise<Facts> {
  const { timezone, conversion, metaAccount = [], metaUrl = META_URL } = options;
  if (timezone) checkTimeZone(timezone);
  const now = new Date();
  const fortnight = fortnightBefore(options.weekOf ?? dateIn(now.getTime(), timezone));
  const sources = await readExports(paths.filter(Boolean), { fortnight, timezone, conversion });

  for (const account of metaAccount) {
    const token = process.env.META_TOKEN?.trim();
    if (!token)
      throw new UsageError("--meta-account needs a token in META_TOKEN. In a job, pass it in the step's env");
    const { readMetaAccount } = await import("./meta/insights.ts");
    sources.push(await readMetaAccount({ url: metaUrl, token }, account, fortnight, conversion));
  }
  if (sources.length === 0)
    throw new UsageError("There is nothing to read. Name an export, a folder or --meta-account");
  return factsOf(sources, fortnight, options.currency, now);
}
