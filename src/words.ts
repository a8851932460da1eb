/** "a.md, b.md, c.md and 4 more" */
export function someOf(names: string[], most = 3, separator = ", "): string {
  const rest = names.length - most;
  return names.slice(0, most).join(separator) + (rest > 0 ? ` and ${rest} more` : "");
}

/** "1 turn", "2 turns" */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
