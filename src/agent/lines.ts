/** Splits a stream into lines as it comes. One longer than `longest` bytes is dropped, and only counted. */
export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  longest: number,
): AsyncGenerator<string | { dropped: number }> {
  let pieces: Buffer[] = [];
  let size = 0;
  const add = (piece: Buffer) => {
    size += piece.length;
    if (size > longest) pieces = [];
    else pieces.push(piece);
  };
  const take = () => {
    const line = size > longest ? { dropped: size } : Buffer.concat(pieces).toString();
    pieces = [];
    size = 0;
    return line;
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      if (size > 0) yield take();
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
