import fc from "fast-check";
import { expect, test } from "vitest";
import { selectFiles } from "../../../src/triggers/watch/selection.ts";

const select = (paths, ignore = []) =>
  selectFiles("/p", { paths: [paths].flat(), ignore, forbidden: ["/p/state"] });

test.each([
  ["in/*.md", "in/NOTES.MD", true],
  ["in/*.md", "in/x/a.md", false],
  ["in/**/*.md", "in/line\nbreak/a\nb.md", true],
  ["in/caf\u00e9*", "in/cafe\u0301.md", true],
  ["in/* (1).md", "in/a (1).md", true],
  ["in/c++/*.h", "in/c++/a.h", true],
  ["in/a+b.md", "in/a+b.md", true],
  ["in/*.{md,txt}", "in/a.txt", true],
  ["in/*/", "in/x/y/a.md", true],
  ["in/[2027]/*", "in/[2027]/a.md", true],
  ["*.md", "a.md", true],
  ["/p/in/*", "in/a.md", true],
  ["../p/in/*", "in/a.md", true],
  ["in/*", "inbox/a.md", false],
  ["**", ".hidden/a.md", false],
  [".github/**", ".github/x/a.yml", true],
  ["**", "a/node_modules/x/a.md", false],
  ["*/node_modules/*.md", "a/node_modules/a.md", true],
  ["in/*", "in/~$report.docx", false],
  ["in/*", "in/#a.md#", false],
  ["in/*", "in/a.pdf.crdownload", false],
  ["in/*.part", "in/a.part", true],
  ["**", "state/runleash.db", false],
  ["state/*", "state/runleash.db", false],
  [".env", ".env", false],
  ["**/.*", "site/.env.local", false],
  ["**", "site/prod.env", false],
])("%s and %j: %s", (pattern, file, included) => {
  expect(select(pattern).includes(`/p/${file}`)).toBe(included);
});

test.each([
  "drafts",
  "drafts/",
  "x/drafts",
  "**/drafts/**",
  "in/x/drafts",
  "./in/*/drafts/*",
  "*.md",
  "/p/in",
])("ignore: %s leaves out in/x/drafts/a.md", (ignore) => {
  expect(select("in/**", [ignore]).includes("/p/in/x/drafts/a.md")).toBe(false);
  expect(select("in/**", [ignore]).includes("/p/in/kept.txt")).toBe(ignore !== "/p/in");
});

test("only folders that can hold a match are entered", () => {
  const { mayHold } = select(["clients/*/inbox/*.md", "docs/**/*.md", "todo.md"], ["docs/old"]);
  const folders =
    "clients clients/a clients/a/inbox clients/a/inbox/x clients/a/video docs/a/b docs/old docs/.git docs/node_modules src state";
  const entered = folders.split(" ").filter((folder) => mayHold(`/p/${folder}`));
  expect(entered).toEqual(["clients", "clients/a", "clients/a/inbox", "docs/a/b"]);
});

test("no folder on the way to an included file is left out", () => {
  const path = (...names) => fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 });
  let included = 0;
  const holds = fc.property(
    path("a", "b", ".c", "*", "**", "?", "{a,.c}", "[ab]"),
    path("a", "b", ".c"),
    (globs, names) => {
      const { includes, mayHold, roots } = select(globs.join("/"));
      if (!includes(`/p/${names.join("/")}`)) return;
      included++;
      const folders = names.map((_, depth) => ["/p", ...names.slice(0, depth)].join("/"));
      expect(folders.filter((folder) => folder.startsWith(roots[0]) && !mayHold(folder))).toEqual([]);
    },
  );
  fc.assert(holds, { seed: 7, numRuns: 1500 });
  expect(included).toBeGreaterThan(100);
});
