import { Arena } from "./arena.ts";
import type { Dominance } from "./dominance.ts";
import { isOnPlane, Signatures } from "./signatures.ts";

export const BATCH_ITEMS = 4096;
const QUESTION_WORDS = 2 + 32;
const HEADER_BYTES = 16;
const SMALLEST_BLOCK = 8;
const SMALLEST_BLOCK_WITH_PLANES = 128;
const LARGEST_BLOCK = 4096;
/** A smaller layer is searched whole. */
const ITEMS_BEFORE_SHELVING = 4096;

/**
 * The layers of a pyramid under construction, each able to say whether it holds a dominator of an item.
 *
 * A layer keeps a bitset of its items for each plane, and ANDs those that the item is on. A large layer also keeps a
 * shelf, with bitsets of its own, for each of some rare planes: an item on such a plane need look at that shelf alone.
 */
export class Layers {
  /** For each layer, the newest block of the shelf with all its items, and of each further shelf. */
  private readonly shelves: number[][] = [];
  private readonly members: number[][] = [];
  private readonly arena: Arena;
  private readonly signatures: Signatures;
  private readonly signaturesAddress: number;
  private readonly questionsAddress: number;
  private readonly listAddress: number;
  private readonly scratchAddress: number;
  /** By item of the batch: the narrowest shelf that holds all its dominators. */
  private readonly narrowestShelves = new Uint8Array(BATCH_ITEMS);
  private bytes = new Uint8Array();
  private words = new Int32Array();

  constructor(dominance: Dominance, itemCount: number) {
    this.arena = new Arena((candidate, item) => dominance.covers(candidate, item));
    this.signatures = new Signatures(dominance, itemCount);
    this.questionsAddress = this.allocate(BATCH_ITEMS * QUESTION_WORDS * 4);
    this.listAddress = this.allocate(BATCH_ITEMS * 4);
    this.scratchAddress = this.allocate(this.signatures.bytes * 16);
    this.signaturesAddress = this.allocate(this.signatures.bytes * itemCount);
  }

  get count(): number {
    return this.shelves.length;
  }

  /** Makes an item ready to be asked about and added, until the next batch. It must equal no other that is added. */
  prepare(item: number): void {
    const { shelfPlanes } = this.signatures;
    const signature = this.signatureOf(item);
    const question = this.questionOf(item) / 4;
    this.signatures.write(item, this.bytes, signature);
    this.words[question] = item;
    this.signatures.listAsked(this.words, question + 2, question + QUESTION_WORDS);
    let shelf = 0;
    while (shelf < shelfPlanes.length && !isOnPlane(this.bytes, signature, shelfPlanes[shelf])) shelf++;
    this.narrowestShelves[item % BATCH_ITEMS] = shelf < shelfPlanes.length ? shelf + 1 : 0;
  }

  /** Looks for a dominator of each row in the layer that it probes. Read the results with `answer`. */
  askAll(searches: readonly { row: number; probe: number }[]): void {
    const byShelf = new Map<number, number[]>();
    for (const { row: item, probe } of searches) {
      const shelf = this.shelfFor(item, probe);
      const questions = byShelf.get(shelf);
      if (questions) questions.push(this.questionOf(item));
      else byShelf.set(shelf, [this.questionOf(item)]);
    }
    for (const [shelf, questions] of byShelf) {
      this.words.set(questions, this.listAddress / 4);
      this.ask(shelf, questions.length, 0);
    }
  }

  /** Looks for a dominator of one item among the items of its own batch that are in the layer. */
  askInBatch(item: number, layer: number): void {
    this.words[this.listAddress / 4] = this.questionOf(item);
    this.ask(this.shelfFor(item, layer), 1, item - (item % BATCH_ITEMS));
  }

  /** One of the last items added to the layer that dominates the item, or -1. */
  answer(item: number): number {
    return this.words[this.questionOf(item) / 4 + 1];
  }

  add(item: number, layer: number): void {
    if (layer === this.count) {
      this.shelves.push([this.newBlock(0)]);
      this.members.push([]);
    }
    const shelves = this.shelves[layer];
    this.append(shelves, 0, item);
    if (shelves.length > 1) {
      this.shelve(shelves, item);
    } else if (this.members[layer].push(item) === ITEMS_BEFORE_SHELVING) {
      shelves.push(...this.signatures.shelfPlanes.map(() => this.newBlock(0)));
      for (const member of this.members[layer]) this.shelve(shelves, member);
    }
  }

  private ask(shelf: number, count: number, since: number): void {
    const { listAddress, signaturesAddress, signatures } = this;
    this.arena.kernels.findDominators(shelf, listAddress, count, since, signaturesAddress, signatures.bytes);
  }

  private shelfFor(item: number, layer: number): number {
    const shelves = this.shelves[layer];
    return shelves[shelves.length > 1 ? this.narrowestShelves[item % BATCH_ITEMS] : 0];
  }

  private questionOf(item: number): number {
    return this.questionsAddress + (item % BATCH_ITEMS) * QUESTION_WORDS * 4;
  }

  private signatureOf(item: number): number {
    return this.signaturesAddress + item * this.signatures.bytes;
  }

  private shelve(shelves: number[], item: number): void {
    const { shelfPlanes } = this.signatures;
    for (let index = 0; index < shelfPlanes.length; index++) {
      if (isOnPlane(this.bytes, this.signatureOf(item), shelfPlanes[index])) this.append(shelves, index + 1, item);
    }
  }

  private append(shelves: number[], shelf: number, item: number): void {
    const { signaturesAddress, signatures, scratchAddress } = this;
    if (this.arena.kernels.appendToBlock(shelves[shelf], item, signaturesAddress, signatures.bytes, scratchAddress)) {
      shelves[shelf] = this.newBlock(shelves[shelf]);
    }
  }

  /** Blocks are laid out as assembly/shelf.ts describes. They grow, so that a deep pyramid of thin layers stays small. */
  private newBlock(older: number): number {
    const capacity = older === 0 ? SMALLEST_BLOCK : Math.min(LARGEST_BLOCK, this.words[older / 4 + 1] * 4);
    const bytesPerItem = 4 + (capacity < SMALLEST_BLOCK_WITH_PLANES ? 0 : this.signatures.bytes);
    const block = this.allocate(HEADER_BYTES + capacity * bytesPerItem);
    this.words[block / 4] = older;
    this.words[block / 4 + 1] = capacity;
    return block;
  }

  private allocate(bytes: number): number {
    const address = this.arena.allocate(bytes);
    // Growing the memory empties the views on it.
    if (this.bytes.length === 0) {
      this.bytes = new Uint8Array(this.arena.buffer);
      this.words = new Int32Array(this.arena.buffer);
    }
    return address;
  }
}
