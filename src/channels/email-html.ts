import MarkdownIt from "markdown-it";

// Mail programs drop style sheets, so each element carries its own style.
const CELL = "border:1px solid #d0d7de;padding:6px 12px";
const STYLES: Record<string, string> = {
  table: "border-collapse:collapse;margin:12px 0",
  th: `${CELL};background:#f6f8fa;text-align:left`,
  td: CELL,
  blockquote: "margin:12px 0;padding-left:12px;border-left:3px solid #d0d7de;color:#57606a",
};
const PAGE = "font:15px/1.5 -apple-system,'Segoe UI',Helvetica,Arial,sans-serif;max-width:720px";

// An image would load from a server that the text chose, and a link could hide where it leads. Both stay as written.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable([
  "image",
  "link",
  "autolink",
  "reference",
]);

markdown.core.ruler.push("inline_styles", ({ tokens }) => {
  for (const token of tokens) {
    const style = token.nesting === 1 && STYLES[token.tag];
    if (style) token.attrSet("style", `${style};${token.attrGet("style") ?? ""}`);
  }
});

export function toSafeHtml(text: string): string {
  return `<!doctype html>\n<html><body><div style="${PAGE}">\n${markdown.render(text)}</div></body></html>\n`;
}
