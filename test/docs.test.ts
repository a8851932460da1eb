import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createProgram } from "../src/cli/program.ts";
import { jobSchema } from "../src/config/job-schema.ts";
import { projectSchema } from "../src/config/project-schema.ts";

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(page, "utf8");
const manual = pages.map(read).join("\n");

test.each(pages)("%s: its examples are valid configuration, and its links lead somewhere", (page) => {
  for (const [, example] of read(page).matchAll(/^```yaml\n([\s\S]*?)^```/gm)) {
    const written = parse(example);
    const isOtherFormat = Array.isArray(written) || "jobs" in written || "scrape_configs" in written;
    if (isOtherFormat || projectSchema.safeParse(written).success) continue;
    expect(jobSchema.safeParse({ prompt: "task.md", ...written }).error?.issues, example).toBeUndefined();
  }
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return (
      !existsSync(target) ||
      (anchor && !new RegExp(`^#+ \\W?${anchor.replaceAll("-", "\\W+")}\\W?$`, "im").test(read(target)))
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("every key, command and option is documented", () => {
  const keysIn = (schema) =>
    typeof schema === "object" && schema !== null
      ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysIn)]
      : [];
  const namesIn = (command) => [
    command.name(),
    ...command.options.flatMap(({ hidden, long }) => (hidden ? [] : long)),
    ...command.commands.flatMap(namesIn),
  ];
  const keys = readdirSync("schemas").flatMap((file) => keysIn(JSON.parse(read(`schemas/${file}`))));
  const names = new Set([...keys, ...createProgram().commands.flatMap(namesIn)]);
  expect([...names].filter((name) => !new RegExp(`[\`. {\\[]${name}[\`:, \\]=\\n]`).test(manual))).toEqual(
    [],
  );
});
