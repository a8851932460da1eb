import { UsageError } from "../../errors.ts";
import type { Measure } from "../figures.ts";
import type { Basis, Platform } from "../source.ts";
import { fold, quoted } from "./spelling.ts";

/** Whole headers, folded: "Cost" is not "Cost / conv.". */
const HEADERS = {
  metaSpend: ["amount spent", "montant depense"],
  googleSpend: ["cost", "cout"],
  campaign: ["campaign name", "nom de la campagne", "campaign", "campagne"],
  ad: ["ad set name", "nom de l'ensemble de publicites", "ad name", "nom de la publicite"],
  id: ["campaign id", "id de la campagne", "identifiant de la campagne"],
  account: [
    "account id",
    "customer id",
    "id du compte",
    "numero client",
    "account name",
    "account",
    "nom du compte",
    "compte",
  ],
  day: ["day", "jour", "date"],
  starts: ["reporting starts", "debut des rapports"],
  ends: ["reporting ends", "fin des rapports"],
  currency: ["currency code", "code de la devise", "currency", "devise"],
  impressions: ["impressions", "impr.", "impr"],
  linkClicks: ["link clicks", "clics sur un lien", "clicks", "clics"],
  allClicks: ["clicks (all)", "clics (tous)"],
  indicator: ["result indicator", "indicateur de resultats", "result type", "type de resultat"],
};

const PURCHASE_VALUE = [
  "purchases conversion value",
  "purchase conversion value",
  "website purchases conversion value",
  "valeur de conversion des achats",
];

/** In order of preference, for a client that names none. */
const CONVERSIONS = [
  { kind: "purchase", count: ["purchases", "achats", "website purchases"], value: PURCHASE_VALUE },
  {
    kind: "lead",
    count: ["leads", "prospects"],
    value: ["leads conversion value", "valeur de conversion des prospects"],
  },
  {
    kind: "conversion",
    count: ["conversions", "conv."],
    value: ["conv. value", "valeur de conv.", "conversion value"],
  },
  { kind: "result", count: ["results", "resultats"], value: PURCHASE_VALUE },
];

const CURRENCY_SUFFIX = /\((?!all\))([a-z]{3})\)$/i;

export type Columns = Record<"id" | "starts" | "ends" | "currency" | "indicator", number | undefined> & {
  platform: Platform;
  basis: Basis;
  name: number;
  day: number;
  /** The ad set's and the ad's names. */
  parts: number[];
  accounts: number[];
  measures: [Measure, number][];
  /** The currencies that the headers of the measures name. */
  currencies: string[];
};

const titleOf = (header: string) => fold(header).replace(CURRENCY_SUFFIX, "").trim();

export function isHeader(cells: string[]): boolean {
  const spend = [...HEADERS.metaSpend, ...HEADERS.googleSpend];
  return cells.length > 1 && cells.some((cell) => spend.includes(titleOf(cell)));
}

/** `wanted` is the conversion that the client counts on Meta. */
export function findColumns(header: string[], wanted: string | undefined): Columns {
  const titles = header.map(titleOf);
  const find = (names: string[]) => {
    const name = names.find((each) => titles.includes(each));
    if (name === undefined) return undefined;
    if (titles.indexOf(name) !== titles.lastIndexOf(name))
      throw new UsageError(`two columns are named ${quoted(name)}`);
    return titles.indexOf(name);
  };
  const at = (column: keyof typeof HEADERS) => find(HEADERS[column]);
  const all = (column: keyof typeof HEADERS) =>
    titles.flatMap((title, index) => (HEADERS[column].includes(title) ? index : []));

  const platform = at("metaSpend") === undefined ? "google" : "meta";
  const name = at("campaign") ?? at("ad");
  if (name === undefined)
    throw new UsageError("there is no campaign column. Export again with the campaign's name");
  const day = at("day") ?? (at("ends") === undefined ? undefined : at("starts"));
  if (day === undefined) throw new UsageError(`there is no Day column. ${EXPORT_BY_DAY}`);

  const conversion = conversionAmong(titles, platform === "meta" ? wanted : undefined);
  const clicks = at("linkClicks") ?? at("allClicks");
  const measures = (
    [
      ["spend", at("metaSpend") ?? at("googleSpend")],
      ["impressions", at("impressions")],
      ["clicks", clicks],
      ["conversions", conversion && find(conversion.count)],
      ["value", conversion && find(conversion.value)],
    ] satisfies [Measure, unknown][]
  ).flatMap(([measure, index]): Columns["measures"] => (index === undefined ? [] : [[measure, index]]));

  return {
    platform,
    basis: {
      rows: at("campaign") === undefined ? "ads" : "campaigns",
      clicks: clicks === undefined ? null : clicks === at("allClicks") ? "all" : "link",
      conversion: conversion?.kind ?? null,
    },
    name,
    day,
    parts: all("ad"),
    accounts: all("account"),
    measures,
    id: at("id"),
    starts: at("starts"),
    ends: at("ends"),
    currency: at("currency"),
    indicator: at("indicator"),
    currencies: measures.flatMap(([, index]) => CURRENCY_SUFFIX.exec(fold(header[index] ?? ""))?.[1] ?? []),
  };
}

export const EXPORT_BY_DAY =
  "Export again by day (Meta: Breakdown, Time, Day. Google Ads: Segment, Time, Day)";

function conversionAmong(titles: string[], wanted: string | undefined) {
  const present = ({ count }: { count: string[] }) => count.some((name) => titles.includes(name));
  if (wanted === undefined) return CONVERSIONS.find(present);
  const word = fold(wanted);
  const known = CONVERSIONS.find(({ kind, count }) => kind === word || count.includes(word));
  const conversion = known ?? { kind: wanted, count: [word], value: [`${word} conversion value`] };
  if (present(conversion)) return conversion;
  throw new UsageError(`there is no column for the conversion ${quoted(wanted)}. Add it to the export`);
}
