import * as z from "zod";
import { Refusal } from "../../errors.ts";
import type { Facts } from "../facts.ts";
import { formatFor } from "../report/format.ts";
import { NAME, namesOf } from "./names.ts";

const Text = z.string().trim().min(1).max(2000);
const Commentary = z.object({
  summary: Text,
  findings: z.array(Text).max(20),
  recommendations: z.array(Text).max(20),
});
export type Commentary = z.infer<typeof Commentary>;

const anyOf = (words: string) => `(?<!\\p{L})(?:${words.trim().split(/\s+/).join("|")})(?!\\p{L})`;

// "One", "un" and "neuf" are ordinary words too, and "les deux" is "both".
const NUMBER_WORDS = anyOf(`
  zero two three four five six seven eight nine ten eleven twelve (?:thir|four|fif|six|seven|eigh|nine)teen
  (?:twen|thir|for|fif|six|seven|eigh|nine)ty hundreds? thousands? [mb]illions? dozens? percent
  half(?!\\sof\\sthe\\sweek) halved twice doubled tripled quadrupled \\p{L}+fold(?<=(?:two|three|four|five|ten)fold) thirds
  a\\s(?:third|quarter|fifth|tenth)\\s(?:of|more|less|higher|lower) double\\s(?:the|last|that)
  zéro (?<!(?:les|des|ces|aux)\\s)deux trois quatre cinq sept huit dix onze douze treize quatorze quinze seize\\s(?!the)
  vingt trente quarante cinquante soixante cents? mille milliers? milliards? \\p{L}+zaines? centaines?
  moitié(?!\\sde\\s(?:la\\s)?semaine) doublée?s? triplée?s? (?:un|le)\\s(?:tiers|quart|double|triple)`);

const DIRECTIONS = anyOf(`
  up down rose risen rises? fell fallen falls? grew grown climbed jumped dropped drops? declined increased? decreased?
  hausse baisse augment\\p{L}+ diminu\\p{L}+ baiss\\p{L}+ progress\\p{L}+ recul\\p{L}* chut\\p{L}+ bondi\\p{L}*`);

/** Each rule reads the text with its names replaced by `{}`, or by `{.change}` for a change. */
const RULES: [RegExp, string][] = [
  [
    new RegExp(`\\p{N}[\\p{N}.,]*|[%‰\\p{Sc}]|${NUMBER_WORDS}`, "giu"),
    "is a figure of your own. Use a name such as {spend}, or leave it out",
  ],
  [
    new RegExp(`${DIRECTIONS}(?:\\s+(?:by|of|de))?[\\s(]+\\{\\.change\\}`, "giu"),
    'gives a direction, which the name already does: write "spend is {spend.change}"',
  ],
  [/\S*(?::\/\/|www\.|\p{L}@\p{L}|\p{L}\.(?:com|net|org|io|fr)\b)\S*/giu, "is an address. Leave it out"],
  [/\{(?!(?:\.change)?\})|(?<!\{(?:\.change)?)\}/g, "is a stray brace. A name has one on each side"],
];

/** Returns the commentary if every figure in it is a known name. The refusal is written for the model. */
export function checkCommentary(answer: unknown, facts: Facts): Commentary {
  const { data: commentary, error } = Commentary.safeParse(answer);
  if (!commentary) throw new Refusal(`The commentary has the wrong shape:\n${z.prettifyError(error)}`);

  const names = namesOf(facts, formatFor("en", facts.currency));
  const faults = new Set<string>();
  for (const text of [commentary.summary, ...commentary.findings, ...commentary.recommendations]) {
    const prose = text.replace(/\p{Cf}/gu, "").replace(NAME, (written, name: string) => {
      if (!names.has(name)) faults.add(`${written} is not a name from the digest`);
      return name.endsWith(".change") ? "{.change}" : "{}";
    });
    for (const [pattern, fault] of RULES) {
      for (const [found] of prose.matchAll(pattern)) faults.add(`"${found}" ${fault}`);
    }
  }
  if (faults.size === 0) return commentary;
  throw new Refusal(["The commentary cannot be used:", ...[...faults].slice(0, 12)].join("\n- "));
}
