// Usage: post-triage.mjs EVENT.json RESULT.json
// Adds the result's label and comment to the event's issue. Running it again for one run changes nothing.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const PAGE = 100;
const PLAIN_WORD = /^[("'“«¿¡]*[\p{L}\p{M}\p{N}、。，！？]+(?:['’-]\p{L}+)*[)"'”».,;:!?]*$/u;

function required(name) {
  if (!process.env[name]) throw new Error(`${name} is not set`);
  return process.env[name];
}

async function github(method, path, body) {
  const response = await fetch(required("GITHUB_API_URL").replace(/\/$/, "") + path, {
    method,
    headers: {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${required("GITHUB_TOKEN")}`,
      "content-type": "application/json",
      "user-agent": "runleash",
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (response.ok) return response.json();
  const reason = (await response.text()).slice(0, 300);
  throw new Error(`GitHub answered ${response.status} to ${method} ${path}: ${reason}`);
}

/** From the signed event alone: the agent has no say in where its answer goes. */
function issuePath({ repository, issue }) {
  if (!/^[\w-]+\/(?!\.\.?$)[\w.-]+$/.test(repository?.full_name) || !Number.isInteger(issue?.number)) {
    throw new Error("The event has no repository.full_name and issue.number");
  }
  return `/repos/${repository.full_name}/issues/${issue.number}`;
}

/**
 * Sets all but plain words as code, where GitHub makes no mention, link, image or reference.
 * Other bots read the raw text, so an invisible joiner also follows each @.
 */
function inert(text) {
  const asCode = (word) => `\`${word.replaceAll("`", "'").replaceAll("@", "@\u2060")}\``;
  return text.trim().replace(/\S+/g, (word) => (PLAIN_WORD.test(word) ? word : asCode(word)));
}

async function hasComment(issue, marker) {
  for (let page = 1; ; page++) {
    const comments = await github("GET", `${issue}/comments?per_page=${PAGE}&page=${page}`);
    if (comments.some(({ body }) => body?.includes(marker))) return true;
    if (comments.length < PAGE) return false;
  }
}

try {
  const [event, { label, comment }] = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file)));
  const issue = issuePath(event);
  const key = createHash("sha256").update(required("RUNLEASH_IDEMPOTENCY_KEY")).digest("hex");
  const marker = `<!-- runleash:${key} -->`;
  await github("POST", `${issue}/labels`, { labels: [label] });
  if (!(await hasComment(issue, marker))) {
    const body = `${inert(comment)}\n\n<sub>An automatic first reply.</sub>\n\n${marker}`;
    await github("POST", `${issue}/comments`, { body });
  }
} catch (error) {
  console.error(error.cause?.message ?? error.message);
  process.exitCode = 1;
}
