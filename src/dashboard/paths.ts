import type { RunFilter } from "../store/history.ts";

export function runPath(id: string): string {
  return `/runs/${encodeURIComponent(id)}`;
}

export function runsPath({ job, item, status, before }: Partial<RunFilter>): string {
  const given = Object.entries({ job, item, status, before }).flatMap(([key, value]): [string, string][] =>
    value ? [[key, String(value)]] : [],
  );
  return given.length > 0 ? `/runs?${new URLSearchParams(given)}` : "/runs";
}

export function filePath(run: string, name: string): string {
  return `${runPath(run)}/file?${new URLSearchParams({ name })}`;
}
