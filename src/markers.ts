// How the agent says that there is no result to deliver. The system prompt teaches these; the verdict reads them.
export const GAVE_UP = "GAVE UP";
export const NOTHING_TO_REPORT = "NOTHING TO REPORT";

export interface Declaration {
  marker: typeof GAVE_UP | typeof NOTHING_TO_REPORT;
  reason: string;
}

/** More text than this after the marker is a report, and a report is never dropped in silence. */
const LONGEST_QUIET_ANSWER = 300;

/** A marker counts where the agent says it, and not where it quotes it. */
export function declarationIn(answer: string): Declaration | undefined {
  const text = answer.trim();
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const excuse = after(GAVE_UP, text) ?? after(GAVE_UP, lastLine);
  if (excuse !== undefined) return { marker: GAVE_UP, reason: excuse };
  if (text.length > LONGEST_QUIET_ANSWER) return undefined;
  const reason = /^nothing to report\.?$/i.test(text) ? "" : after(NOTHING_TO_REPORT, text);
  return reason === undefined ? undefined : { marker: NOTHING_TO_REPORT, reason };
}

/** What follows the marker, if the text opens with it, plain, bold or as a heading. */
function after(marker: string, text: string): string | undefined {
  const opening = new RegExp(`^(#{1,6} )?[*_]{0,2}${marker}[*_]{0,2} ?([:.–—-][*_]{0,2}|\r?\n|$)`).exec(text);
  return opening ? text.slice(opening[0].length).trim() : undefined;
}
