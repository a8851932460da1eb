import { realpathSync, statSync } from "node:fs";
import { Refusal, UsageError } from "../errors.ts";
import { type Failure, failure } from "../outcome.ts";
import type { Evidence, GuardReport } from "../verdict/evidence.ts";
import { firstMessage } from "./first-message.ts";
import { prepareLaunch } from "./launch.ts";
import { Refused } from "./refusal.ts";
import type { AgentRequest, AgentSetup } from "./request.ts";
import { Session } from "./session.ts";

/** Runs the agent under its guard. It throws only what the request's own callbacks throw. */
export async function runAgent(request: AgentRequest): Promise<Evidence> {
  let message: string[];
  let session: Session;
  try {
    message = firstMessage(request);
    session = await startSession(request, request.onProgress);
  } catch (error) {
    const nothing = { turns: 0, usd: 0, toolCalls: [], wrote: false, editedFiles: [], transcript: "" };
    return { refusal: toRefusal(error), prompted: false, ...nothing };
  }
  try {
    const guard = await session.verify();
    if (guard) {
      await request.beforePrompt(guard);
      await converse(session, message, request);
    }
  } finally {
    await session.end();
  }
  return session.evidence;
}

/** A run's preflight, without the run. It costs nothing. */
export async function checkAgent(setup: AgentSetup): Promise<{ guard?: GuardReport; refusal?: Failure }> {
  let session: Session;
  try {
    session = await startSession(setup);
  } catch (error) {
    return { refusal: toRefusal(error) };
  }
  const verified = await session.verify().finally(() => session.end());
  const { guard, refusal, stderr, interrupted } = session.evidence;
  if (verified) return { guard };
  const silence = interrupted
    ? failure("timeout", "The Claude CLI or an MCP server did not start in time.")
    : failure("exit", `The Claude CLI did not start. Check \`claude\` in runleash.yaml.\n${stderr}`.trim());
  return { guard, refusal: refusal ?? silence };
}

/** The prompt, and at most one repair, if turns and dollars are left for it. */
async function converse(session: Session, message: string[], { job, review }: AgentRequest): Promise<void> {
  if (!(await session.exchange(message))) return;
  const { evidence } = session;
  const repair = await review(evidence);
  const canGoOn = evidence.turns < job.limits.turns && (evidence.usd ?? Infinity) < job.limits.usd;
  if (repair && canGoOn && (await session.exchange([repair]))) await review(session.evidence);
}

async function startSession(given: AgentSetup, onProgress?: AgentRequest["onProgress"]): Promise<Session> {
  const { workdir, inputs, private: own } = given.folders;
  if (!statSync(workdir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refused(
      "prepare",
      `The workdir, ${workdir}, is not a folder. Make it, or correct ${given.job.file}.`,
    );
  }
  // The CLI holds real paths against its rules.
  const folders = {
    workdir: realpathSync(workdir),
    inputs: realpathSync(inputs),
    private: realpathSync(own),
  };
  const setup = { ...given, folders };
  return new Session(setup, await prepareLaunch(setup), onProgress);
}

function toRefusal(error: unknown): Failure {
  if (error instanceof Refused) return error.failure;
  if (error instanceof Refusal || error instanceof UsageError) return failure("guard", error.message);
  throw error;
}
