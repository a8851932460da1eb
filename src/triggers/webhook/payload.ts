import type { StoredFile } from "../../store/files.ts";

const FORM = /^[\w.%+[\]-]+=\S*\s*$/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A verified body. Its form is told from its bytes, since no sender signs Content-Type. */
export class Payload {
  /** The input of the run. */
  readonly file: StoredFile;
  private readonly json: string = "";
  private root: unknown;

  constructor(readonly body: Buffer) {
    const sent = body.toString();
    const text = sent.replace(/^\uFEFF/, "");
    for (const json of FORM.test(text) ? formAsJson(text) : [text]) {
      this.root = parseJson(json);
      if (this.root === undefined) continue;
      this.json = json;
      break;
    }
    this.file = {
      name: this.json ? "input.json" : "input.txt",
      content: this.json && this.json !== sent ? Buffer.from(this.json) : body,
    };
  }

  /** What stands at a dotted path, as text. A list on the way gives a value for each of its entries. */
  values(path: string): string[] {
    const found = spread(path.split(".").reduce(stepInto, [this.root]));
    if (found.some(isRounded)) {
      this.root = JSON.parse(this.json.replace(STRING_OR_NUMBER, quoteIfRounded));
      return this.values(path);
    }
    return found
      .filter((value) => value !== null)
      .map((value) => (typeof value === "object" ? "{...}" : String(value)));
  }

  value(path: string): string | undefined {
    return this.values(path)[0];
  }
}

/** The readings of a form, best first: GitHub and Slack put their JSON in the field `payload`. */
function formAsJson(text: string): string[] {
  const fields = new Map<string, string[]>();
  for (const [name, value] of new URLSearchParams(text.trim())) {
    const values = fields.get(name) ?? [];
    values.push(value);
    fields.set(name, values);
  }
  const entries = [...fields].map(([name, values]) => [name, values.length > 1 ? values : values[0]]);
  const wrapped = fields.size === 1 ? (fields.get("payload") ?? []) : [];
  return [...wrapped, JSON.stringify(Object.fromEntries(entries))];
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function stepInto(parents: unknown[], key: string): unknown[] {
  return (/^\d+$/.test(key) ? parents : spread(parents))
    .filter((parent) => typeof parent === "object" && parent !== null && Object.hasOwn(parent, key))
    .map((parent) => Reflect.get(Object(parent), key));
}

/** `flat` is slow even with nothing to do, and every request comes this way. */
function spread(values: unknown[]): unknown[] {
  return values.some(Array.isArray) ? values.flat() : values;
}

/** Ids can pass 2^53, where neighbours parse to the same number. */
function isRounded(value: unknown): boolean {
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

function quoteIfRounded(token: string): string {
  return isRounded(Number(token)) ? `"${token}"` : token;
}
