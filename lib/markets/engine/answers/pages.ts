export interface PageOptions {
  /** 100 unless given. */
  limit?: number;
  /** `next` of the page before. */
  cursor?: string;
}

/** Takes one page, and reads no further than it must. */
export function takePage<Entry>(
  all: Iterable<Entry>,
  { limit = 100, cursor = "0" }: PageOptions,
): { entries: Entry[]; next?: string } {
  const entries: Entry[] = [];
  let skip = Number(cursor);
  for (const entry of all) {
    if (entries.length === limit) return { entries, next: String(Number(cursor) + limit) };
    if (skip-- <= 0) entries.push(entry);
  }
  return { entries };
}
