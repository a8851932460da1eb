import type { Cell, Report, Table } from "./report.ts";

/** Lists rather than tables, since this is read in a mail's body, a chat and a terminal. */
export function markdownOf(report: Report): string {
  const { words, client, agency } = report;
  const list = (title: string, items: string[]) =>
    items.length > 0 && `## ${title}\n\n- ${items.join("\n- ")}`;
  const figure = ({ figure, change }: Cell) => (change ? `${figure} (${change})` : figure);

  const rowsOf = ({ columns, rows }: Table) =>
    rows.map(({ label, platform, flags, cells }) => {
      const tags = [platform, ...flags.map((flag) => flag.label.toLowerCase())].filter(Boolean).join(", ");
      const figures = cells.flatMap((cell, index) =>
        cell.metric === "ctr" ? [] : `${columns[index]?.label} ${index === 0 ? figure(cell) : cell.figure}`,
      );
      return `**${text(label)}**${tags && ` (${tags})`}${words.colon} ${figures.join(" · ")}`;
    });

  return [
    `# ${words.title}${client ? `${words.colon} ${text(client)}` : ""}`,
    `${report.period} (${report.against})`,
    report.summary && text(report.summary),
    list(
      words.thisWeek,
      report.headlines.map(
        (each) => `${each.label}${words.colon} ${figure({ ...each, figure: `**${each.figure}**` })}`,
      ),
    ),
    list(words.findings, report.findings.map(text)),
    list(words.recommendations, report.recommendations.map(text)),
    ...report.tables.map((table) => list(table.title, rowsOf(table))),
    "---",
    ...report.notes.map(text),
    agency && words.preparedBy(text(agency)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/**
 * Escapes only what could open markup, since a terminal shows the backslashes. A word joiner keeps mail
 * and chat programs from making a link or a mention.
 */
function text(outside: string): string {
  return outside
    .replace(/[\\`*[<~]|(?<![\p{L}\d])_|&(?=#?\w+;)|^[#+>-]/gu, "\\$&")
    .replace(/:(?=\/\/)|@(?=\S)|(?<=\p{L})\.(?=\p{L}{2})(?![ct]sv\b)/gu, "$&\u2060");
}
