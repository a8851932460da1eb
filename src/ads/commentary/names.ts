import type { Facts } from "../facts.ts";
import { type Comparison, METRICS } from "../figures.ts";
import { type Format, plain } from "../report/format.ts";
import { PLATFORMS } from "../source.ts";
import { campaignsInDigest, WEEKDAYS } from "./digest.ts";

export const NAME = /\{([^{}]*)\}/g;

/** Every name that a commentary may use, with the text that it stands for. */
export function namesOf(facts: Facts, format: Format): Map<string, string> {
  const names = new Map<string, string>();
  const add = (prefix: string, { current, previous, change }: Comparison) => {
    for (const metric of METRICS) {
      names.set(`${prefix}${metric}`, format.figure(metric, current[metric]));
      names.set(`${prefix}${metric}.previous`, format.figure(metric, previous[metric]));
      names.set(`${prefix}${metric}.change`, format.changeInWords(change[metric]));
    }
  };
  const addSubject = (ref: string, label: string, comparison: Comparison) => {
    names.set(ref, label);
    add(`${ref}.`, comparison);
  };

  add("", facts.total);
  add("total.", facts.total);
  for (const each of facts.platforms) addSubject(each.platform, PLATFORMS[each.platform], each);
  for (const [day, each] of facts.days.entries())
    addSubject(`${WEEKDAYS[day]}`, format.weekday(each.date, "long"), each);
  for (const each of campaignsInDigest(facts))
    addSubject(each.ref, format.words.quote(plain(each.name)), each);
  for (const [name, sentence] of Object.entries(readySentences(facts, format)))
    names.set(name, fill(sentence, names));
  return names;
}

/** One pass only: braces in a campaign's name stay as they are. */
export function fill(text: string, names: Map<string, string>): string {
  return text.replace(NAME, (written, name: string) => names.get(name) ?? written);
}

/** Sentences that code can vouch for, true of any week and in the report's language. */
function readySentences({ total, campaigns, movers }: Facts, { words: { sentences } }: Format) {
  const { spend, conversions } = total.current;
  const [mover] = movers.spend;
  const wasteful = campaigns.find(({ flags }) => flags.includes("no_conversions"));
  const outcome = conversions ? sentences.conversions : sentences.clicks;
  return {
    overview: spend ? `${sentences.spend} ${outcome}` : sentences.idle,
    leader: spend ? sentences.leader : sentences.idle,
    mover: mover ? sentences.mover(mover) : sentences.noMover,
    next_step: wasteful ? sentences.review(wasteful.ref) : sentences.carryOn,
  };
}
