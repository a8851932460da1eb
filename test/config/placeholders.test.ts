import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fill, fillPath, fillRequired } from "../../src/config/placeholders.ts";
import { UsageError } from "../../src/errors.ts";
import { isWithin } from "../../src/paths.ts";

const pieces = (...parts) =>
  fc.array(fc.oneof(fc.constantFrom(...parts), fc.string({ maxLength: 2 }))).map((list) => list.join(""));

test("a value is put in as it is, whatever it looks like", () => {
  fc.assert(
    fc.property(pieces("{{job}}", "$&", "\\", "{{"), (value) => {
      expect(fill("<{{ item.x }}>", { "item.x": value, job: "j" })).toBe(`<${value}>`);
    }),
    { seed: 1 },
  );
});

test("any template is filled or refused with a usage error", () => {
  fc.assert(
    fc.property(pieces("{{", "}}", "job", "\\", "constructor", " "), (template) => {
      try {
        expect(fill(template, { job: "j" })).not.toContain("function");
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test("no item's value leads a path out of its folder", () => {
  fc.assert(
    fc.property(pieces("..", "/", "\\", ".", "\0"), (value) => {
      let path = "";
      try {
        path = fillPath("reports/{{item.x}}/a.md", { "item.x": value });
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
        return;
      }
      expect(isWithin("/p/reports", resolve("/p", path))).toBe(true);
      expect(resolve("/p", path).split("/")).toHaveLength(5);
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test("an empty recipient is refused, and an escaped placeholder is text", () => {
  expect(() => fillRequired("{{item.email}}", { "item.email": "", "item.name": "acme" })).toThrow(
    "empty for acme",
  );
  expect(fill("\\{{count}} files", {})).toBe("{{count}} files");
});

test("an optional key that no item has is empty, but never as a recipient or in a path", () => {
  const values = { "item.name": "acme", "item.title": "Acme" };
  expect(fill("{{item.title?}}<{{ item.zone? }}>", values)).toBe("Acme<>");
  expect(() => fill("{{item.zone}}", values)).toThrow("has no value here");
  expect(() => fillPath("reports/{{item.zone?}}/a.md", values)).toThrow("empty for acme");
});
