const LONGEST_LINE = 10_000;
const WRAP_AT = 2000;
const DEEPEST_INDENT = 16;

export function hasLongLine(bytes: Buffer): boolean {
  for (let start = 0; start + LONGEST_LINE < bytes.length; ) {
    const next = bytes.lastIndexOf("\n", start + LONGEST_LINE) + 1;
    if (next <= start) return true;
    start = next;
  }
  return false;
}

/** The same text in short lines. Nothing but white space is added. */
export function withLineBreaks(text: string): string {
  const lines = (/^\s*[[{]/.test(text) ? indented(text) : text).split("\n");
  return lines.flatMap(wrapped).join("\n");
}

/** Works on the text, because JSON.parse would round a long id. */
function indented(json: string): string {
  let depth = 0;
  let inString = false;
  return json.replace(/\\.|["{}[\],]/g, (token) => {
    if (token === '"') inString = !inString;
    if (inString || !"{}[],".includes(token)) return token;
    if ("}]".includes(token)) {
      depth = Math.max(depth - 1, 0);
      return token;
    }
    if (token !== ",") depth++;
    return `${token}\n${" ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  });
}

/** Breaks at a space where there is one, and never inside a character. */
const PIECE = new RegExp(`[^]{1,${WRAP_AT}}(?: |$)|[^]{1,${WRAP_AT}}`, "gu");

function wrapped(line: string): string[] {
  return line.length > WRAP_AT ? (line.match(PIECE) ?? []) : [line];
}
