import { Arena } from "./arena.ts";
import type { Dominance } from "./dominance.ts";
import { hasTrait, Signatures } from "./signatures.ts";

export const BATCH_ITEMS = 4096;
const QUESTION_WORDS = 2 + 32;
const HEADER_BYTES = 16;
const SMALLEST_BLOCK = 8;
const SMALLEST_BLOCK_WITH_BITSETS = 128;
const LARGEST_BLOCK = 4096;
/** A smaller layer is searched whole. */
const ITEMS_BEFORE_SUBLISTS = 4096;

/**
 * The layers of a pyramid under construction, each able to say whether it holds a dominator of an item.
 *
 * A layer keeps a bitset of its items for each trait, and ANDs those that the item has. A large layer also keeps a
 * sublist, with bitsets of its own, for each of some rare traits: an item with such a trait need look at that sublist alone.
 */
export class Layers {
  /** For each layer, the newest block of the list with all its items, and of each sublist. */
  private readonly lists: number[][] = [];
  private readonly members: number[][] = [];
  private readonly arena: Arena;
  private readonly signatures: Signatures;
  private readonly signaturesAddress: number;
  private readonly questionsAddress: number;
  private readonly askedAddress: number;
  private readonly scratchAddress: number;
  /** By item of the batch: the narrowest list that holds all its dominators. */
  private readonly narrowestLists = new Uint8Array(BATCH_ITEMS);
  private bytes = new Uint8Array();
  private words = new Int32Array();

  constructor(dominance: Dominance, itemCount: number) {
    this.arena = new Arena((candidate, item) => dominance.covers(candidate, item));
    this.signatures = new Signatures(dominance, itemCount);
    this.questionsAddress = this.allocate(BATCH_ITEMS * QUESTION_WORDS * 4);
    this.askedAddress = this.allocate(BATCH_ITEMS * 4);
    this.scratchAddress = this.allocate(this.signatures.bytes * 16);
    this.signaturesAddress = this.allocate(this.signatures.bytes * itemCount);
  }

  get count(): number {
    return this.lists.length;
  }

  /** Makes an item ready to be asked about and added, until the next batch. It must equal no other that is added. */
  prepare(item: number): void {
    const { sublistTraits } = this.signatures;
    const signature = this.signatureOf(item);
    const question = this.questionOf(item) / 4;
    this.signatures.write(item, this.bytes, signature);
    this.words[question] = item;
    this.signatures.listAsked(this.words, question + 2, question + QUESTION_WORDS);
    let list = 0;
    while (list < sublistTraits.length && !hasTrait(this.bytes, signature, sublistTraits[list])) list++;
    this.narrowestLists[item % BATCH_ITEMS] = list < sublistTraits.length ? list + 1 : 0;
  }

  /** Looks for a dominator of each row in the layer that it probes. Read the results with `answer`. */
  askAll(searches: readonly { row: number; probe: number }[]): void {
    const byList = new Map<number, number[]>();
    for (const { row: item, probe } of searches) {
      const list = this.listFor(item, probe);
      const questions = byList.get(list);
      if (questions) questions.push(this.questionOf(item));
      else byList.set(list, [this.questionOf(item)]);
    }
    for (const [list, questions] of byList) {
      this.words.set(questions, this.askedAddress / 4);
      this.ask(list, questions.length, 0);
    }
  }

  /** Looks for a dominator of one item among the items of its own batch that are in the layer. */
  askInBatch(item: number, layer: number): void {
    this.words[this.askedAddress / 4] = this.questionOf(item);
    this.ask(this.listFor(item, layer), 1, item - (item % BATCH_ITEMS));
  }

  /** One of the last items added to the layer that dominates the item, or -1. */
  answer(item: number): number {
    return this.words[this.questionOf(item) / 4 + 1];
  }

  add(item: number, layer: number): void {
    if (layer === this.count) {
      this.lists.push([this.newBlock(0)]);
      this.members.push([]);
    }
    const lists = this.lists[layer];
    this.append(lists, 0, item);
    if (lists.length > 1) {
      this.addToSublists(lists, item);
    } else if (this.members[layer].push(item) === ITEMS_BEFORE_SUBLISTS) {
      lists.push(...this.signatures.sublistTraits.map(() => this.newBlock(0)));
      for (const member of this.members[layer]) this.addToSublists(lists, member);
    }
  }

  private ask(list: number, count: number, since: number): void {
    const { askedAddress, signaturesAddress, signatures } = this;
    this.arena.kernels.findDominators(list, askedAddress, count, since, signaturesAddress, signatures.bytes);
  }

  private listFor(item: number, layer: number): number {
    const lists = this.lists[layer];
    return lists[lists.length > 1 ? this.narrowestLists[item % BATCH_ITEMS] : 0];
  }

  private questionOf(item: number): number {
    return this.questionsAddress + (item % BATCH_ITEMS) * QUESTION_WORDS * 4;
  }

  private signatureOf(item: number): number {
    return this.signaturesAddress + item * this.signatures.bytes;
  }

  private addToSublists(lists: number[], item: number): void {
    const { sublistTraits } = this.signatures;
    for (let index = 0; index < sublistTraits.length; index++) {
      if (hasTrait(this.bytes, this.signatureOf(item), sublistTraits[index])) this.append(lists, index + 1, item);
    }
  }

  private append(lists: number[], list: number, item: number): void {
    const { signaturesAddress, signatures, scratchAddress } = this;
    if (this.arena.kernels.appendToBlock(lists[list], item, signaturesAddress, signatures.bytes, scratchAddress)) {
      lists[list] = this.newBlock(lists[list]);
    }
  }

  /** Blocks are laid out as assembly/item-list.ts describes. They grow, so that a deep pyramid of thin layers stays small. */
  private newBlock(older: number): number {
    const capacity = older === 0 ? SMALLEST_BLOCK : Math.min(LARGEST_BLOCK, this.words[older / 4 + 1] * 4);
    const bytesPerItem = 4 + (capacity < SMALLEST_BLOCK_WITH_BITSETS ? 0 : this.signatures.bytes);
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
