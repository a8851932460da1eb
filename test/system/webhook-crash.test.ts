import { test } from "vitest";
import { expectOneRunEachDespiteKills } from "../support/webhook-crashes.ts";

test("2,000 deliveries across 30 kills have one run each", { timeout: 300_000 }, async () => {
  await expectOneRunEachDespiteKills({ deliveries: 2000, kills: 30 });
});
