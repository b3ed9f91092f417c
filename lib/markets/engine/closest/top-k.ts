import { countUntil } from "../columns/sections.ts";

/** The best k entries offered so far, best first. `precedes` must leave no two entries tied. */
export class TopK<Entry> {
  readonly entries: Entry[] = [];
  /** The entry that another must precede in order to join. Undefined while there is room. */
  kth?: Entry;
  readonly #k: number;
  readonly #precedes: (a: Entry, b: Entry) => boolean;

  constructor(k: number, precedes: (a: Entry, b: Entry) => boolean) {
    this.#k = k;
    this.#precedes = precedes;
  }

  /** If the entry joins and `replaced` is still listed, that leaves in the place of the k-th. It must not precede the entry. */
  offer(entry: Entry, replaced?: Entry): void {
    const { entries, kth } = this;
    if (kth && !this.#precedes(entry, kth)) return;
    const old = replaced ? entries.indexOf(replaced) : -1;
    if (old >= 0) entries.splice(old, 1);
    else if (kth) entries.pop();
    const place = countUntil(entries.length, (at) => this.#precedes(entry, entries[at]));
    entries.splice(place, 0, entry);
    if (entries.length === this.#k) this.kth = entries[this.#k - 1];
  }
}
