import type { Child } from "hono/jsx";

/** A row of headline figures. */
export function Tiles({ tiles }: { tiles: Record<string, Child> }) {
  return (
    <dl class="tiles">
      {Object.entries(tiles).map(([name, figure]) => (
        <div class="card">
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Figure({ value, note }: { value: string | number; note: string }) {
  return (
    <>
      <b>{value}</b>
      <small>{note}</small>
    </>
  );
}
