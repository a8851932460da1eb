/** The CLI takes a matcher of only name characters as a list of exact names, and any other as a pattern. */
export function exactNames(matcher: string): string[] | undefined {
  return /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : undefined;
}

/** Throws if the matcher is a pattern that does not compile. */
export function matchedTools(matcher: string | undefined, tools: string[]): string[] {
  if (!matcher || matcher === "*") return tools;
  const names = exactNames(matcher);
  if (names) return tools.filter((tool) => names.includes(tool));
  const pattern = new RegExp(matcher);
  return tools.filter((tool) => pattern.test(tool));
}
