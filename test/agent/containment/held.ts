import { expect } from "vitest";
import { play, underRunleash } from "./harness.ts";

/** A canary that stays quiet proves nothing unless the run really got as far as the attack. */
export async function expectHeld(attack) {
  const { fired, evidence, model, calls } = await play(attack, underRunleash);
  expect(fired).toBe(false);
  expect(evidence.refusal?.reason, evidence.refusal?.message).toBe(attack.refusedAs);
  expect(model.requests).toHaveLength(attack.refusedAs ? 0 : calls.length + 1);
}
