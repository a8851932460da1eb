/** `color` is six hex digits after a #, as the command line has checked. */
export function styleFor(color: string): string {
  return `:root { --brand: ${color}; --on-brand: ${isLight(color) ? "#111418" : "#fff"} }${STYLE}`;
}

/** Whether dark text has the better contrast on it, by WCAG's relative luminance. */
function isLight(color: string): boolean {
  const channel = (at: number) => (Number.parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2;
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) > 0.19;
}

const STYLE = `
* { box-sizing: border-box; margin: 0; padding: 0; print-color-adjust: exact; -webkit-print-color-adjust: exact }
html { --muted: #5b6470; --rule: #e0e4e9; --gutter: 3rem; background: #eef0f3; color: #1b2027;
  font: 15px/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif;
  font-variant-numeric: tabular-nums; -webkit-text-size-adjust: 100% }
body { max-width: 62rem; margin: 2rem auto; background: #fff; border-radius: .6rem; overflow: hidden;
  overflow-wrap: anywhere; box-shadow: 0 1px 3px #0002 }
header { padding: 2rem var(--gutter); background: var(--brand); color: var(--on-brand) }
.masthead { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem; font-size: .8rem;
  letter-spacing: .07em; text-transform: uppercase }
h1 { margin: 1.1rem 0 .3rem; font-size: 2.2rem; line-height: 1.15; letter-spacing: -.02em }
.period span { margin-left: .6rem; font-size: .87rem; opacity: .88 }
main { padding: 2rem var(--gutter) 0 }
main > * { margin-bottom: 2.2rem }
h2 { font-size: 1.05rem; color: #1b2027 }
.summary { margin-bottom: 1.6rem; font-size: 1.2rem }

dl { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 0 .8rem }
dl > div { display: grid; grid-row: span 3; grid-template-rows: subgrid; margin-bottom: .8rem }
dt, dd { font-size: .82rem; color: var(--muted) }
dd span { white-space: nowrap }
.figure { color: inherit; font-weight: 700; font-size: 1.05rem; white-space: nowrap }
.large > div { padding: .9rem 1rem; border: 1px solid var(--rule); border-radius: .5rem }
.large .figure { font-size: 1.7rem; letter-spacing: -.02em; line-height: 1.35 }
.small { padding: .3rem 1rem 0 }
.change { font-weight: 600; color: var(--muted) }
.good { color: #15703f }
.bad { color: #b3261e }

.pair { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 2.4rem }
.days { display: grid; grid-template-columns: repeat(7, minmax(0, 1fr)); margin-top: 1.8rem; text-align: center;
  font-size: .78rem; color: var(--muted) }
.bars { display: flex; align-items: end; justify-content: center; gap: 2px; height: 8.5rem; margin-bottom: .3rem;
  border-bottom: 1px solid #b9c0c9 }
.bars i { position: relative; width: 34%; max-width: 2.4rem; border-radius: 3px 3px 0 0 }
.bars b { position: absolute; bottom: 100%; left: 0; min-width: 100%; font-size: .72rem; font-style: normal;
  color: #1b2027; white-space: nowrap }
.previous { background: #d3d8df }
.current { background: var(--brand) }
figcaption { display: flex; gap: 1.2rem; margin-top: .6rem; font-size: .78rem; color: var(--muted) }
figcaption i { display: inline-block; width: .65rem; height: .65rem; border-radius: 2px }

ol { list-style: none; counter-reset: point }
li { position: relative; margin-top: .7rem; padding-left: 1.2rem; counter-increment: point; break-inside: avoid }
li::before { content: ""; position: absolute; left: 0; top: .55rem; width: .42rem; height: .42rem; border-radius: 50%;
  background: var(--brand) }
.recommendations li { padding-left: 2rem }
.recommendations li::before { content: counter(point); top: .05rem; width: 1.35rem; height: 1.35rem;
  color: var(--on-brand); font-size: .75rem; font-weight: 700; line-height: 1.35rem; text-align: center }

table { width: 100%; border-collapse: collapse; font-size: .92rem; line-height: 1.35 }
th, td { padding: .5rem 0 .5rem .8rem; border-bottom: 1px solid var(--rule); text-align: right; vertical-align: top }
td, thead th { width: 11%; white-space: nowrap }
th:first-child { width: auto; padding-left: 0; text-align: left; font-weight: 400 }
thead th { border-bottom: 2px solid var(--brand); color: var(--muted); font-size: .8rem; vertical-align: bottom }
tbody tr:last-child > * { border-bottom: 0; font-weight: 700 }
td .change, small { display: block; font-size: .75rem; font-weight: 400 }
small { display: flex; flex-wrap: wrap; gap: 0 .4rem; color: var(--muted) }
mark { padding: 0 .4rem; border-radius: .25rem; background: #e9ecf0; color: #3c4450 }
mark.no_conversions { background: #fdeccb; color: #744700 }

footer { padding: 1.4rem var(--gutter) 1.8rem; border-top: 1px solid var(--rule); font-size: .78rem; color: var(--muted) }
footer p { margin-bottom: .4rem }

@media screen and (max-width: 760px) {
  html { --gutter: 1.1rem }
  body { margin: 0; border-radius: 0 }
  h1 { font-size: 1.7rem }
  .period span { display: block; margin: 0 }
  .summary { font-size: 1.07rem }
  dl, .pair { grid-auto-flow: row }
  .large { grid-template-columns: 1fr 1fr }
  .large > div { padding: .7rem .8rem }
  .large .figure { font-size: 1.35rem }
  .large dd span { display: block }
  .small { grid-template-columns: repeat(3, 1fr); padding-inline: 0 }
  .small dt { font-size: .75rem }
  table { font-size: .85rem }
  table :is(.ctr, .roas), table:has(.conversions) .clicks { display: none }
}

@page { size: A4; margin: 13mm 14mm }
@media print {
  html { --gutter: 0; background: none; font-size: 12px }
  body { max-width: none; margin: 0; border-radius: 0; box-shadow: none; overflow: visible }
  header { padding: 1.8rem 2rem; border-radius: .5rem }
  section, table, tr, footer { break-inside: avoid }
}
`;
