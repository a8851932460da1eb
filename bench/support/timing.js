export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** In ms. */
export async function timed(act) {
  const began = performance.now();
  await act();
  return performance.now() - began;
}

/** The median of what `sample` gives for each side. They take turns, so that the machine's load falls on all. */
export async function inTurns(sides, rounds, sample) {
  const samples = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) samples[index].push(await sample(side));
  }
  return samples.map(median);
}
