// One registry for the process: a secret that a reload drops may still turn up in a running job's output.
const known = new Set<string>();
let longestFirst: string[] | undefined;

/** Shorter values are ordinary words too often to be blanked wherever they appear. */
const SHORTEST_SECRET = 8;
const MASK = "[redacted]";

export function rememberSecret(value: string): void {
  if (value.length < SHORTEST_SECRET) return;
  for (const spelling of spellings(value)) {
    if (spelling.length < SHORTEST_SECRET || known.has(spelling)) continue;
    known.add(spelling);
    longestFirst = undefined;
  }
}

export function redact(text: string): string {
  // Not a regular expression: one that grows too large throws an error that quotes it.
  longestFirst ??= [...known].sort((a, b) => b.length - a.length);
  return longestFirst.reduce((rest, spelling) => rest.replaceAll(spelling, MASK), text);
}

/** Leaves every other byte as it is, so it is safe on content that is not text. */
export function redactBytes(bytes: Buffer): Buffer {
  const text = bytes.toString("latin1");
  const redacted = redact(text);
  return redacted === text ? bytes : Buffer.from(redacted, "latin1");
}

function spellings(value: string): string[] {
  const token = /^(?:Bearer|Basic|token) +(\S+)$/i.exec(value)?.[1];
  const password = /^\w+:\/\/[^/:@]*:([^/]+)@/.exec(value)?.[1];
  return [value, token ?? "", password ?? ""].flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    Buffer.from(secret).toString("base64").replace(/=+$/, ""),
    Buffer.from(secret).toString("latin1"),
  ]);
}
