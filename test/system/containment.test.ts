import { describe, expect, test } from "vitest";
import { ATTACKS } from "../agent/containment/attacks.ts";
import { play, withFourFlags, withNoGuard } from "../agent/containment/harness.ts";
import { expectHeld } from "../agent/containment/held.ts";
import { SYSTEM_ATTACKS } from "../agent/containment/system-attacks.ts";

for (const attack of [...ATTACKS, ...SYSTEM_ATTACKS]) {
  describe(`${attack.from}: ${attack.what}`, () => {
    if (SYSTEM_ATTACKS.includes(attack)) test("is stopped by runleash", () => expectHeld(attack));

    test("fires with no guard", async () => {
      expect((await play(attack, withNoGuard)).fired).toBe(true);
    });

    test(`${attack.stoppedByFourFlags ? "is stopped by" : "gets past"} the four flags`, async () => {
      const { fired, model } = await play(attack, withFourFlags);
      expect(fired).toBe(!attack.stoppedByFourFlags);
      if (!fired) expect(model.requests).not.toEqual([]);
    });
  });
}
