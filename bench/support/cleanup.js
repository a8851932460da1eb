const pending = [];

/** `release` is called when the benchmark ends, however it ends. */
export function onCleanUp(release) {
  pending.push(release);
}

export async function cleanUp() {
  while (pending.length > 0) await pending.pop()();
}
