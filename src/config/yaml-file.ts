import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { messageOf } from "../errors.ts";
import { toComplaints, wordIssue } from "./complaints.ts";
import { type Complaint, ConfigError, type KeyPath } from "./problems.ts";
import { readText } from "./read-file.ts";

const QUOTE_IT = "Put quotes around a value that starts with * or @, or holds {{.";

/** A parsed YAML file that can say on which line a value stands. */
export class YamlFile {
  readonly source: string;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  /** With `allText`, `007` and `1.10` stay as written. */
  constructor(
    root: string,
    readonly file: string,
    { allText = false } = {},
  ) {
    // Text copied from a web page has no-break spaces where YAML needs plain ones.
    this.source = readText(root, file).replace(/^[ \u00a0-]+|:\u00a0/gm, (spaces) =>
      spaces.replaceAll("\u00a0", " "),
    );
    const schema = allText ? "failsafe" : "core";
    this.document = parseDocument(this.source, {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
      schema,
    });
    const [error] = this.document.errors;
    if (error) this.refuseSyntax(error.pos[0], error.message);
    visit(this.document, {
      Alias: (_, alias) => {
        if (!alias.resolve(this.document)) this.refuseSyntax(alias.range?.[0], "there is no such anchor");
      },
      Pair: (_, { key }) => {
        if (isMap(key)) this.refuseSyntax(key.range?.[0], "this reads as a map inside a map");
      },
    });
  }

  parse<Schema extends z.ZodType>(schema: Schema, whenEmpty?: unknown): z.output<Schema> {
    const parsed = schema.safeParse(this.content() ?? whenEmpty, { error: wordIssue });
    if (parsed.success) return parsed.data;
    throw this.errorFor(toComplaints(parsed.error.issues));
  }

  errorFor(complaints: Complaint[]): ConfigError {
    const problems = complaints.map(({ path, message }) => {
      const keys = path.filter((key) => typeof key === "string");
      if (message.startsWith("unknown key")) keys.pop();
      return {
        file: this.file,
        line: this.lineOf(path),
        message: keys.length > 0 ? `${keys.join(".")}: ${message}` : message,
      };
    });
    return new ConfigError(problems.sort((a, b) => a.line - b.line));
  }

  /** The line of the value, or of the nearest thing around it that the file spells out. */
  lineOf(path: KeyPath): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const key of path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      const item = isSeq(node) && typeof key === "number" ? node.items[key] : undefined;
      const marker = pair?.key ?? item;
      if (!isNode(marker)) continue;
      offset = marker.range?.[0] ?? offset;
      node = pair ? pair.value : item;
    }
    return this.lines.linePos(offset).line;
  }

  private content(): unknown {
    try {
      return this.document.toJS();
    } catch (error) {
      throw new ConfigError([{ file: this.file, message: messageOf(error) }]);
    }
  }

  private refuseSyntax(offset = 0, message: string): never {
    const { line } = this.lines.linePos(offset);
    const hint = /[:,[-]\s*[*@]|\{\{/.test(this.source.split("\n")[line - 1] ?? "") ? ` ${QUOTE_IT}` : "";
    throw new ConfigError([{ file: this.file, line, message: `invalid YAML: ${message}.${hint}` }]);
  }
}
