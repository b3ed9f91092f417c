/** The id of every word that a table doesn't hold. */
export const UNKNOWN = 0;

/** Gives words small ids. A word is known by two 32-bit hashes, so that looking it up builds no string. */
export class WordTable {
  /** The written form of each id, in lower case. */
  readonly spellings: string[] = [""];
  /** Three numbers a slot: both hashes, then the id. */
  private slots = new Int32Array(3 * 256);
  private mask = 255;

  get size(): number {
    return this.spellings.length;
  }

  find(first: number, second: number): number {
    return this.slots[this.slotOf(first, second) + 2];
  }

  add(first: number, second: number, spelling: string): number {
    if (this.size * 2 > this.mask) this.grow();
    const id = this.spellings.push(spelling) - 1;
    this.put(first, second, id);
    return id;
  }

  private slotOf(first: number, second: number): number {
    const { slots, mask } = this;
    for (let slot = (first ^ (first >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const at = slot * 3;
      if (slots[at + 2] === UNKNOWN || (slots[at] === first && slots[at + 1] === second)) return at;
    }
  }

  private put(first: number, second: number, id: number): void {
    const at = this.slotOf(first, second);
    this.slots[at] = first;
    this.slots[at + 1] = second;
    this.slots[at + 2] = id;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    this.mask = this.mask * 2 + 1;
    for (let at = 0; at < old.length; at += 3) {
      if (old[at + 2] !== UNKNOWN) this.put(old[at], old[at + 1], old[at + 2]);
    }
  }
}
