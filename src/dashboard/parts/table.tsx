import type { Child } from "hono/jsx";

interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** `number` aligns right, `wide` takes the spare room, and `controls` hides its title. */
  kind?: "number" | "wide" | "controls";
}

/** On a phone each row becomes a block, and each cell shows its column's title. */
export function Table<Row>({ rows, columns }: { rows: Row[]; columns: Column<NoInfer<Row>>[] }) {
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ title, kind }) => (
            <th scope="col" class={kind}>
              <span>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {columns.map(({ title, kind, cell }) => (
              <td class={kind} data-title={title}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Names and values. Those without a value are left out. */
export function Facts({ facts }: { facts: Record<string, Child> }) {
  return (
    <dl>
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
