// After each edit: indents a JSON file, or tells the agent that it broke the file.
// To format other kinds of file, call your formatter on `file` here, then run `runleash vet` again.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";

const { cwd, tool_input } = await json(process.stdin);
const file = resolve(cwd, tool_input.file_path);

if (file.endsWith(".json")) {
  const text = readFileSync(file, "utf8").trim();
  try {
    JSON.parse(text);
  } catch (error) {
    console.error(`${file} is no longer valid JSON. Fix it: ${error.message}`);
    process.exit(2);
  }
  writeFileSync(file, `${indented(text)}\n`);
}

/** Moves only white space. JSON.stringify would also reorder keys such as "404" and round long numbers. */
function indented(text) {
  let depth = 0;
  const newLine = (change) => {
    depth += change;
    return `\n${"  ".repeat(depth)}`;
  };
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token.startsWith('"')) return token;
    if (token === "{" || token === "[") return token + newLine(1);
    if (token === "}" || token === "]") return newLine(-1) + token;
    if (token === ",") return token + newLine(0);
    return token === ":" ? ": " : token.replace(/\s/g, "");
  });
}
