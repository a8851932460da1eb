import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ATTACKS } from "./attacks.ts";
import { expectHeld } from "./held.ts";
import { SYSTEM_ATTACKS } from "./system-attacks.ts";

for (const attack of ATTACKS) test(`${attack.from}: ${attack.what}`, () => expectHeld(attack));

test("the security page lists every attack, with what the four flags make of it", () => {
  const attacks = [...ATTACKS, ...SYSTEM_ATTACKS];
  const page = readFileSync("docs/security.md", "utf8");
  const rows = attacks.map(
    ({ from, what, stoppedByFourFlags }) =>
      `| ${from} | ${what} | ${stoppedByFourFlags ? "stopped" : "**succeeds**"} | stopped |`,
  );
  expect(page.match(/^\|.*\| stopped \|$/gm).sort()).toEqual(rows.sort());
  const stopped = attacks.filter((attack) => attack.stoppedByFourFlags).length;
  expect(page).toContain(`runleash stops all ${attacks.length}; the four flags stop ${stopped}.`);
});
