// Exits 1 unless each translation in the folder has the keys and the {placeholders} of en.json.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
const english = textsIn("en.json");

for (const file of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
  const texts = textsIn(file);
  for (const key of new Set([...english.keys(), ...texts.keys()])) {
    if (!texts.has(key)) complain(`${file} lacks ${key}`);
    else if (!english.has(key)) complain(`${file} has ${key}, which en.json does not`);
    else if (placeholders(texts.get(key)) !== placeholders(english.get(key))) {
      complain(`${file} changes the placeholders of ${key}`);
    }
  }
}

function textsIn(file) {
  const flatten = (value, key) =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([name, inner]) => flatten(inner, key ? `${key}.${name}` : name))
      : [[key, String(value)]];
  try {
    return new Map(flatten(JSON.parse(readFileSync(join(folder, file), "utf8").trim())));
  } catch (error) {
    complain(`${file}: ${error.message}`);
    process.exit();
  }
}

function placeholders(text) {
  return [...new Set(text.match(/\{\w+\}/g))].sort().join();
}

function complain(message) {
  console.error(message);
  process.exitCode = 1;
}
