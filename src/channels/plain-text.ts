import MarkdownIt from "markdown-it";

// What is not enabled stays as written: lists and tables read well enough, and a link must show where it leads.
const markdown = new MarkdownIt("zero").enable(["heading", "fence", "backticks", "emphasis", "escape"]);

/** Markdown without the marks that a chat would show: those of headings, bold type and escapes. */
export function toPlainText(text: string): string {
  const lines = text.split("\n");
  for (const { type, map, content } of markdown.parse(text, {})) {
    if (type !== "inline" || !map) continue;
    for (const [index, line] of content.split("\n").entries()) {
      const indent = index === 0 ? (/^\s*/.exec(lines[map[0]] ?? "")?.[0] ?? "") : "";
      lines[map[0] + index] = indent + plainLine(line);
    }
  }
  return lines.join("\n");
}

function plainLine(line: string): string {
  const tokens = markdown.parseInline(line, {})[0]?.children ?? [];
  return tokens
    .map(({ type, markup, content }) => {
      if (type === "code_inline") return markup + content + markup;
      if (type === "text") return content;
      return markup === "**" ? "" : markup;
    })
    .join("");
}
