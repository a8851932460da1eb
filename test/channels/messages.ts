import { send } from "../../src/channels/send.ts";
import { testProject } from "../support/project.ts";

export const failure = {
  kind: "failure",
  id: "message-1",
  title: "triage failed",
  text: "It ran out of time.",
  job: "triage",
  reason: "timeout",
  run: { id: "run12345", item: "", exitCode: 143, usd: 0.12 },
  command: "runleash show run12345",
};

export const result = { ...failure, kind: "result", title: "Weekly report", text: "All is well." };

/** Sends through a project that has only this channel. */
export function sendThrough(channel, message, { signal, ...contents } = {}) {
  return send(testProject({ settings: { channels: { ops: channel } }, ...contents }), "ops", message, signal);
}
