// Made-up delivery, written the way each platform exports it. It shares no code with the reader.

export const WEEK_OF = "2027-01-04";
export const DAYS = Array.from({ length: 14 }, (_, index) =>
  new Date(Date.UTC(2026, 11, 21 + index)).toISOString().slice(0, 10),
);

/** Money is in cents and conversions in hundredths, so that the expected sums are plain integers. */
export function delivery(campaigns, seed = 1) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return Array.from({ length: campaigns }, (_, index) => `Campaign ${index + 1}, "été"`).flatMap((name) =>
    DAYS.map((day) => ({
      name,
      day,
      spend: 1 + below(300_000),
      impressions: 1 + below(90_000),
      clicks: below(2000),
      conversions: below(30) * 100,
      value: below(900_000),
    })),
  );
}

export function expectedTotals(rows) {
  const over = (days) => {
    const sum = (key) => rows.reduce((total, row) => total + (days.includes(row.day) ? row[key] : 0), 0);
    return {
      spend: sum("spend") / 100,
      impressions: sum("impressions"),
      clicks: sum("clicks"),
      conversions: sum("conversions") / 100,
      value: sum("value") / 100,
    };
  };
  return { previous: over(DAYS.slice(0, 7)), current: over(DAYS.slice(7)) };
}

function cellsOf(row, point, group) {
  const grouped = (text) => text.replace(/\B(?=(\d{3})+(?!\d))/g, group);
  const decimal = (cents) =>
    `${grouped(String(Math.floor(cents / 100)))}${point}${String(cents % 100).padStart(2, "0")}`;
  return {
    spend: decimal(row.spend),
    impressions: grouped(String(row.impressions)),
    clicks: grouped(String(row.clicks)),
    conversions: decimal(row.conversions),
    value: decimal(row.value),
    cpc: row.clicks ? decimal(Math.round(row.spend / row.clicks)) : " --",
  };
}

function totalOf(rows) {
  const keys = ["spend", "impressions", "clicks", "conversions", "value"];
  return Object.fromEntries(keys.map((key) => [key, rows.reduce((total, row) => total + row[key], 0)]));
}

function csv(lines, delimiter) {
  const cell = (text) =>
    text.includes(delimiter) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  return `${lines.map((cells) => cells.map(cell).join(delimiter)).join("\n")}\n`;
}

function meta({ header, delimiter, point, group, day = (iso) => iso }) {
  return (rows, currency = "EUR") => {
    const days = rows.map((row) => row.day).sort();
    const line = (row, name, from, to) => {
      const { spend, impressions, clicks, value } = cellsOf(row, point, group);
      const purchases = row.conversions ? [String(row.conversions / 100)] : [""];
      return [
        day(from),
        day(to),
        name,
        spend,
        impressions,
        row.clicks ? clicks : "",
        ...purchases,
        row.value ? value : "",
      ];
    };
    const summary = line(totalOf(rows), "", days[0], days.at(-1));
    const body = rows.map((row) => line(row, row.name, row.day, row.day));
    return Buffer.from(csv([header.replace("XXX", currency).split(","), summary, ...body], delimiter));
  };
}

function google({ titles, header, totals, status, delimiter, point, group, encoding = "utf8" }) {
  return (rows, currency = "EUR", title = titles[0]) => {
    const line = (row, ...labels) => {
      const { spend, impressions, clicks, conversions, value, cpc } = cellsOf(row, point, group);
      return [...labels, currency, clicks, impressions, cpc, spend, conversions, value];
    };
    const lines = [
      [title],
      [titles[1]],
      header.split(","),
      ...rows.map((row) => line(row, row.day, status, row.name)),
      ...totals.map((label) => line(totalOf(rows), " --", label, " --")),
      ...DAYS.map((day) => line(totalOf(rows.filter((row) => row.day === day)), day, totals[1], " --")),
    ];
    return Buffer.from((encoding === "utf16le" ? "\ufeff" : "") + csv(lines, delimiter), encoding);
  };
}

const META_EN =
  "Reporting starts,Reporting ends,Campaign name,Amount spent (XXX),Impressions,Link clicks,Purchases,Purchases conversion value";
const META_FR =
  "Début des rapports,Fin des rapports,Nom de la campagne,Montant dépensé\u00a0(XXX),Impressions,Clics sur un lien,Achats,Valeur de conversion des achats";
const GOOGLE_EN = {
  titles: ["Campaign report", "December 21, 2026 - January 3, 2027"],
  header: "Day,Campaign status,Campaign,Currency code,Clicks,Impr.,Avg. CPC,Cost,Conversions,Conv. value",
  totals: ["Total: Campaigns", "Total: Account"],
  status: "Enabled",
  point: ".",
  group: ",",
};
const GOOGLE_FR = {
  titles: ["Rapport sur les campagnes", "21 déc. 2026 - 3 janv. 2027"],
  header:
    "Jour,État de la campagne,Campagne,Code de la devise,Clics,Impr.,CPC moy.,Coût,Conversions,Valeur de conv.",
  totals: ["Total\u00a0: campagnes", "Total\u00a0: compte"],
  status: "Activée",
  point: ",",
  group: "\u202f",
};

export const DIALECTS = {
  "meta-en": meta({ header: META_EN, delimiter: ",", point: ".", group: "" }),
  "meta-fr": meta({ header: META_FR, delimiter: ",", point: ".", group: "" }),
  "meta-fr-excel": meta({
    header: META_FR,
    delimiter: ";",
    point: ",",
    group: "\u00a0",
    day: (iso) => iso.split("-").reverse().join("/"),
  }),
  "google-en": google({ ...GOOGLE_EN, delimiter: "," }),
  "google-en-utf16": google({ ...GOOGLE_EN, delimiter: "\t", encoding: "utf16le" }),
  "google-fr": google({ ...GOOGLE_FR, delimiter: "," }),
  "google-fr-utf16": google({ ...GOOGLE_FR, delimiter: "\t", encoding: "utf16le" }),
  "google-fr-excel": google({ ...GOOGLE_FR, delimiter: ";", group: " " }),
};
