import { Arena, CACHE_LINE_BYTES } from "../arena.ts";
import type { Dominance } from "./dominance.ts";
import { hasTrait, Signatures } from "./signatures.ts";

export const BATCH_ITEMS = 4096;
const QUESTION_WORDS = 2 + 32;
/** An item's signature is kept by itself, in its layer's bitsets, and in those of a few sublists. */
const COPIES_RESERVED = 6;
const MOST_RESERVED_BYTES = 2 ** 29;
const SCRATCH_BYTES = 512;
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
  /** For each layer, the items that are not yet in its sublists. */
  private readonly unsorted: number[][] = [];
  private readonly grown = new Set<number>();
  private readonly arena: Arena;
  private readonly signatures: Signatures;
  private readonly signaturesAddress: number;
  private readonly questionsAddress: number;
  private readonly askedAddress: number;
  private readonly scratchAddress: number;
  /** By item of the batch: the narrowest list that holds all its dominators. */
  private readonly narrowestLists = new Uint8Array(BATCH_ITEMS);
  private words = new Int32Array();

  constructor(dominance: Dominance, itemCount: number) {
    this.arena = new Arena((candidate, item) => dominance.covers(candidate, item));
    this.signatures = new Signatures(dominance, itemCount);
    this.arena.reserve(Math.min(MOST_RESERVED_BYTES, itemCount * (this.signatures.bytes + 4) * COPIES_RESERVED));
    this.questionsAddress = this.allocate(BATCH_ITEMS * QUESTION_WORDS * 4);
    this.askedAddress = this.allocate(BATCH_ITEMS * 4);
    this.scratchAddress = this.allocate(SCRATCH_BYTES);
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
    this.signatures.write(item, this.words, signature);
    this.words[question] = item;
    this.signatures.listAsked(this.words, question + 2, question + QUESTION_WORDS);
    let list = 0;
    while (list < sublistTraits.length && !hasTrait(this.words, signature, sublistTraits[list])) list++;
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
    this.ask(this.lists[layer][0], 1, item - (item % BATCH_ITEMS));
  }

  /** One of the last items added to the layer that dominates the item, or -1. */
  answer(item: number): number {
    return this.words[this.questionOf(item) / 4 + 1];
  }

  add(item: number, layer: number): void {
    if (layer === this.count) {
      this.lists.push([this.newBlock(0)]);
      this.unsorted.push([]);
    }
    this.append(this.lists[layer], 0, item);
    this.unsorted[layer].push(item);
    this.grown.add(layer);
  }

  /** Brings the sublists up to date between batches: one at a time, so that its newest block stays in the cache. */
  sortIntoSublists(): void {
    const { sublistTraits } = this.signatures;
    for (const layer of this.grown) {
      const lists = this.lists[layer];
      const items = this.unsorted[layer];
      if (lists.length === 1 && items.length < ITEMS_BEFORE_SUBLISTS) continue;
      const holders = new Int32Array(items.length);
      sublistTraits.forEach((trait, index) => {
        let count = 0;
        for (let at = 0; at < items.length; at++) {
          holders[count] = items[at];
          count += hasTrait(this.words, this.signatureOf(items[at]), trait);
        }
        lists[index + 1] ??= this.newBlock(0);
        for (let at = 0; at < count; at++) this.append(lists, index + 1, holders[at]);
      });
      items.length = 0;
    }
    this.grown.clear();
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

  /** In words. */
  private signatureOf(item: number): number {
    return (this.signaturesAddress + item * this.signatures.bytes) >>> 2;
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
    // Bitsets that lay a large power of two apart would all compete for the same few places in the cache.
    const bitsetBytes = capacity / 8 + (capacity > 1024 ? CACHE_LINE_BYTES : 0);
    const bitsets = capacity < SMALLEST_BLOCK_WITH_BITSETS ? 0 : this.signatures.bytes * 8;
    const block = this.allocate(HEADER_BYTES + capacity * 4 + bitsets * bitsetBytes);
    this.words[block / 4] = older;
    this.words[block / 4 + 1] = capacity;
    this.words[block / 4 + 3] = bitsetBytes;
    return block;
  }

  private allocate(bytes: number): number {
    const address = this.arena.allocate(bytes);
    // Growing the memory empties the views on it.
    if (this.words.length === 0) this.words = new Int32Array(this.arena.buffer);
    return address;
  }
}
