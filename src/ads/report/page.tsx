import { raw } from "hono/html";
import type { Cell, Chart, Report, Table } from "./report.ts";
import { styleFor } from "./style.ts";
import type { Words } from "./words.ts";

const LARGE_HEADLINES = 4;

/** One file with no script and nothing to fetch, so it reads the same as an attachment and on paper. */
export function pageOf(report: Report): string {
  const { words, client, agency, headlines } = report;
  const page = (
    <html lang={report.language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{[client, words.title, report.period].filter(Boolean).join(" · ")}</title>
        <style>{raw(styleFor(report.color))}</style>
      </head>
      <body>
        <header>
          <p class="masthead">
            <span>{client && words.title}</span>
            <b>{agency}</b>
          </p>
          <h1>{client ?? words.title}</h1>
          <p class="period">
            <b>{report.period}</b> <span>{report.against}</span>
          </p>
        </header>
        <main>
          <p class="summary">{report.summary}</p>
          <section>
            <Headlines size="large" cells={headlines.slice(0, LARGE_HEADLINES)} words={words} />
            <Headlines size="small" cells={headlines.slice(LARGE_HEADLINES)} words={words} />
          </section>
          <section class="pair">
            {report.charts.map((chart) => (
              <Bars chart={chart} words={words} />
            ))}
          </section>
          <section class="pair">
            <Points kind="findings" title={words.findings} points={report.findings} />
            <Points kind="recommendations" title={words.recommendations} points={report.recommendations} />
          </section>
          {report.tables.map((table) => (
            <Breakdown table={table} />
          ))}
        </main>
        <footer>
          {report.notes.map((note) => (
            <p>{note}</p>
          ))}
          {agency && <b>{words.preparedBy(agency)}</b>}
        </footer>
      </body>
    </html>
  );
  return `<!doctype html>${page}`;
}

function Change({ cell }: { cell: Cell }) {
  return <span class={`change ${cell.tone}`}>{cell.change}</span>;
}

function Headlines({
  size,
  cells,
  words,
}: {
  size: "large" | "small";
  cells: Report["headlines"];
  words: Words;
}) {
  return (
    <dl class={size}>
      {cells.map((cell) => (
        <div>
          <dt>{cell.label}</dt>
          <dd class="figure">{cell.figure}</dd>
          <dd>
            <Change cell={cell} />{" "}
            {size === "large" && cell.previous && <span>{words.from(cell.previous)}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Bars({ chart, words }: { chart: Chart; words: Words }) {
  const height = (share: number) => `height:${(share * 100).toFixed(1)}%`;
  return (
    <figure>
      <h2>{chart.title}</h2>
      <div class="days">
        {chart.days.map((day) => {
          const reading = `${day.weekday} ${day.figure} ${day.previous ? words.from(day.previous) : ""}`;
          return (
            <div role="img" aria-label={reading} title={reading}>
              <div class="bars">
                {chart.comparable && <i class="previous" style={height(day.previousHeight)} />}
                <i class="current" style={height(day.height)}>
                  <b>{day.label}</b>
                </i>
              </div>
              {day.weekday}
            </div>
          );
        })}
      </div>
      <figcaption>
        {chart.comparable && (
          <span>
            <i class="previous" /> {words.previousWeek}
          </span>
        )}
        <span>
          <i class="current" /> {words.thisWeek}
        </span>
      </figcaption>
    </figure>
  );
}

function Points({ kind, title, points }: { kind: string; title: string; points: string[] }) {
  if (points.length === 0) return null;
  return (
    <div class={kind}>
      <h2>{title}</h2>
      <ol>
        {points.map((point) => (
          <li>{point}</li>
        ))}
      </ol>
    </div>
  );
}

function Breakdown({ table }: { table: Table }) {
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">
            <h2>{table.title}</h2>
          </th>
          {table.columns.map(({ metric, label }) => (
            <th scope="col" class={metric}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...table.rows, table.total].map((row) => (
          <tr>
            <th scope="row">
              <bdi>{row.label}</bdi>
              <small>
                {row.platform}
                {row.flags.map(({ flag, label }) => (
                  <mark class={flag}>{label}</mark>
                ))}
              </small>
            </th>
            {row.cells.map((cell) => (
              <td class={cell.metric}>
                {cell.figure}
                <Change cell={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
