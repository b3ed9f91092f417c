/** One page of the entries that hold the text `q`. The cursor is an offset. */
export function sliceOf<Entry>(
  all: Entry[],
  { q = "", cursor = "0", limit }: { q?: string; cursor?: string; limit: number },
  textsOf: (entry: Entry) => (string | undefined)[],
): { total: number; entries: Entry[]; next?: string } {
  const found = all.filter((entry) => textsOf(entry).join("\n").toLowerCase().includes(q.toLowerCase()));
  const end = Number(cursor) + limit;
  return {
    total: found.length,
    entries: found.slice(Number(cursor), end),
    next: end < found.length ? `${end}` : undefined,
  };
}
