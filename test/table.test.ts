import { expect, test } from "vitest";
import { readTable } from "../src/table.ts";

const hasName = (cells: string[]) => cells.includes("name");

function read(text: string, encoding: BufferEncoding = "utf8") {
  const table = readTable(Buffer.from(text, encoding), hasName);
  return table && { ...table, rows: [...table.rows] };
}

test.each([
  ["commas", 'name,note,city\n"Café, Inc",,Paris\n', "utf8"],
  ["a BOM and CRLF", '\ufeffname,note,city\r\n"Café, Inc",,Paris\r\n', "utf8"],
  ["semicolons", "name;note;city\nCafé, Inc;;Paris", "utf8"],
  ["UTF-16 with tabs", "\ufeffname\tnote\tcity\r\nCafé, Inc\t\tParis\r\n", "utf16le"],
  ["a sep= line", "sep=^\nname^note^city\nCafé, Inc^^Paris\n", "utf8"],
  ["spaces around cells", 'name, note, "city"\n "Café, Inc" , , Paris\n', "utf8"],
  ["empty rows and columns", 'name,note,city,,\n\n,,,,\n"Café, Inc",,Paris,,\n\n \n', "utf8"],
] as const)("reads a table saved with %s", (_, text, encoding) => {
  expect(read(text, encoding)).toMatchObject({
    header: ["name", "note", "city"],
    titles: [],
    rows: [{ cells: ["Café, Inc", "", "Paris"] }],
  });
});

test("keeps the titles, and numbers each row by the line it starts on", () => {
  expect(read('Our "best clients\r\n;\r\nname;note\r\na;"two\r\nlines"\r\n\r\nb;\r\n')).toEqual({
    header: ["name", "note"],
    titles: ['Our "best clients'],
    rows: [
      { line: 4, cells: ["a", "two\nlines"] },
      { line: 7, cells: ["b", ""] },
    ],
  });
});

test("reads a long table whole", () => {
  const names = Array.from({ length: 12_001 }, (_, index) => `é ${index}`);
  expect(read(`name\r\n${names.map((name) => `"${name}\r\n."`).join("\r\n")}`)?.rows).toEqual(
    names.map((name, index) => ({ line: 2 * index + 2, cells: [`${name}\n.`] })),
  );
});

test("finds no table without a header", () => {
  expect(read("a,b\n1,2\n")).toBeUndefined();
  expect(read("")).toBeUndefined();
});

test("refuses what it would otherwise misread", () => {
  expect(() => read("name,city\nCafé, Inc,Paris\n")).toThrow("line 2 has more cells than the header");
  expect(() => read('name,city\na,b\n"c,d\n"e",f\n')).toThrow("line 3 has a stray quote");
  expect(() => read("name\nCafé\n", "latin1")).toThrow("not UTF-8 or UTF-16");
});
