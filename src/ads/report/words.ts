import type { Flag } from "../facts.ts";
import type { Metric } from "../figures.ts";

const en = {
  locale: "en-GB",
  title: "Weekly advertising report",
  against: (period: string) => `compared with ${period}`,
  preparedBy: (agency: string) => `Prepared by ${agency}`,
  quote: (name: string) => `“${name}”`,
  colon: ":",
  metrics: {
    spend: "Spend",
    impressions: "Impressions",
    clicks: "Clicks",
    conversions: "Conversions",
    value: "Conversion value",
    ctr: "Click-through rate",
    cpc: "Cost per click",
    cpm: "Cost per thousand",
    cpa: "Cost per conversion",
    roas: "Return on ad spend",
  } satisfies Record<Metric, string>,
  columns: { spend: "Spend", clicks: "Clicks", ctr: "CTR", conversions: "Conv.", cpa: "CPA", roas: "ROAS" },
  flags: { no_conversions: "No conversions", stopped: "Stopped", started: "New" } satisfies Record<
    Flag,
    string
  >,
  thisWeek: "This week",
  previousWeek: "Previous week",
  change: "Change",
  from: (figure: string) => `from ${figure}`,
  byDay: (metric: string) => `${metric} by day`,
  findings: "What we saw",
  recommendations: "What we recommend",
  platforms: "Platforms",
  campaigns: "Campaigns",
  total: "Total",
  others: (count: number) => (count === 1 ? "1 other campaign" : `${count} other campaigns`),
  unknown: "n/a",
  up: "up",
  down: "down",
  unchanged: "unchanged",
  incomparable: "not comparable",
  notes: {
    sources: (list: string) => `Sources: ${list}.`,
    period: (period: string, zones: string) => `Period: ${period}, in the ad accounts’ time zone${zones}.`,
    currency: (code: string) => `Amounts in ${code}.`,
    counted: (platform: string, what: string) => `Conversions on ${platform} are ${what}.`,
    kinds: new Map([
      ["purchase", "purchases"],
      ["lead", "leads"],
      ["result", "the campaigns’ results"],
    ]),
    uncounted: (platform: string) =>
      `Conversions on ${platform} are unknown: the data records none, or mixes several kinds.`,
    linkClicks: "Clicks on Meta are link clicks.",
    allClicks: "Clicks on Meta are all clicks, reactions included.",
    ads: "The Meta export names no campaigns, so its ad sets or ads are listed.",
    incomparable: "The data does not cover the whole of the previous week, so some comparisons are missing.",
    attribution:
      "Each platform attributes conversions by its own rules: two may claim the same one, and totals can differ from your own records.",
    provisional: "* Provisional: platforms keep adding conversions for about a month.",
    unknown: "n/a: not in the data, or nothing to divide by.",
  },
  sentences: {
    idle: "Nothing was spent on advertising this week.",
    spend: "Spend came to {spend} this week ({spend.change}).",
    conversions:
      "Conversions stand at {conversions} ({conversions.change}), at a cost of {cpa} each ({cpa.change}).",
    clicks: "Clicks stand at {clicks} ({clicks.change}).",
    leader: "{c1} took the largest share of spend, at {c1.spend} ({c1.spend.change}).",
    mover: (ref: string) => `Spend moved most on {${ref}}, from {${ref}.spend.previous} to {${ref}.spend}.`,
    noMover: "There is no change in any campaign’s spend to report.",
    review: (ref: string) =>
      `Review {${ref}}, which spent {${ref}.spend} with no conversion recorded so far: check its tracking and its goal before adding budget.`,
    carryOn: "Compare with next week’s figures before moving budget: a single week is a small sample.",
  },
};

export type Words = typeof en;

const fr: Words = {
  locale: "fr-FR",
  title: "Rapport publicitaire hebdomadaire",
  against: (period) => `semaine précédente\u00a0: ${period}`,
  preparedBy: (agency) => `Préparé par ${agency}`,
  quote: (name) => `«\u00a0${name}\u00a0»`,
  colon: "\u00a0:",
  metrics: {
    spend: "Dépenses",
    impressions: "Impressions",
    clicks: "Clics",
    conversions: "Conversions",
    value: "Valeur de conv.",
    ctr: "Taux de clics",
    cpc: "Coût par clic",
    cpm: "Coût pour mille",
    cpa: "Coût par conversion",
    roas: "Retour sur dépenses",
  },
  columns: { spend: "Dépenses", clicks: "Clics", ctr: "CTR", conversions: "Conv.", cpa: "CPA", roas: "ROAS" },
  flags: { no_conversions: "Sans conversion", stopped: "Arrêtée", started: "Nouvelle" },
  thisWeek: "Cette semaine",
  previousWeek: "Semaine précédente",
  change: "Évolution",
  from: (figure) => `contre ${figure}`,
  byDay: (metric) => `${metric} par jour`,
  findings: "Nos constats",
  recommendations: "Nos recommandations",
  platforms: "Plateformes",
  campaigns: "Campagnes",
  total: "Total",
  others: (count) => (count === 1 ? "1 autre campagne" : `${count} autres campagnes`),
  unknown: "n.d.",
  up: "en hausse de",
  down: "en baisse de",
  unchanged: "sans changement",
  incomparable: "sans comparaison possible",
  notes: {
    sources: (list) => `Sources\u00a0: ${list}.`,
    period: (period, zones) =>
      `Période\u00a0: ${period}, dans le fuseau horaire des comptes publicitaires${zones}.`,
    currency: (code) => `Montants en ${code}.`,
    counted: (platform, what) => `Sur ${platform}, les conversions sont ${what}.`,
    kinds: new Map([
      ["purchase", "les achats"],
      ["lead", "les prospects"],
      ["result", "les résultats des campagnes"],
    ]),
    uncounted: (platform) =>
      `Sur ${platform}, les conversions sont inconnues\u00a0: les données n’en indiquent aucune, ou en mêlent plusieurs types.`,
    linkClicks: "Seuls les clics sur un lien sont comptés pour Meta.",
    allClicks: "Sur Meta, tous les clics sont comptés, réactions comprises.",
    ads: "L’export Meta ne nomme pas les campagnes\u00a0: ses ensembles ou ses publicités sont listés.",
    incomparable:
      "Les données ne couvrent pas toute la semaine précédente\u00a0: certaines comparaisons manquent.",
    attribution:
      "Chaque plateforme attribue les conversions selon ses propres règles\u00a0: deux peuvent revendiquer la même, et les totaux peuvent différer de vos propres chiffres.",
    provisional: "* Provisoire\u00a0: les plateformes ajoutent des conversions pendant environ un mois.",
    unknown: "n.d.\u00a0: donnée absente, ou division par zéro.",
  },
  sentences: {
    idle: "Aucune dépense publicitaire cette semaine.",
    spend: "Les dépenses s’élèvent à {spend} cette semaine ({spend.change}).",
    conversions:
      "Le nombre de conversions est de {conversions} ({conversions.change}), pour un coût unitaire de {cpa} ({cpa.change}).",
    clicks: "Le nombre de clics est de {clicks} ({clicks.change}).",
    leader: "{c1} représente la plus grande part des dépenses, avec {c1.spend} ({c1.spend.change}).",
    mover: (ref) =>
      `Les dépenses ont le plus varié sur {${ref}}, passant de {${ref}.spend.previous} à {${ref}.spend}.`,
    noMover: "Aucune variation de dépenses n’est à signaler dans les campagnes.",
    review: (ref) =>
      `Examiner {${ref}}, qui a dépensé {${ref}.spend} sans conversion enregistrée à ce jour\u00a0: vérifier son suivi et son objectif avant d’ajouter du budget.`,
    carryOn:
      "Attendre les chiffres de la semaine prochaine avant de déplacer du budget\u00a0: une seule semaine est un petit échantillon.",
  },
};

export const WORDS = { en, fr };
