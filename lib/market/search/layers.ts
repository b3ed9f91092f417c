import { Arena } from "./arena.ts";
import type { Dominance } from "./dominance.ts";
import { isOnPlane, Signatures } from "./signatures.ts";

const HEADER_BYTES = 16;
const SMALLEST_BLOCK = 8;
const SMALLEST_BLOCK_WITH_PLANES = 128;
const LARGEST_BLOCK = 8192;
/** A smaller layer is searched whole. */
const ITEMS_BEFORE_SHELVING = 8192;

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
  private readonly askedAddress: number;
  private readonly scratchAddress: number;
  private bytes = new Uint8Array();
  private words = new Uint32Array();
  private asked = new Uint32Array();
  private askedCount = 0;
  private item = 0;
  private narrowestShelf = 0;

  constructor(dominance: Dominance, itemCount: number) {
    this.arena = new Arena((candidate, item) => dominance.covers(candidate, item));
    this.signatures = new Signatures(dominance, itemCount);
    this.askedAddress = this.allocate(this.signatures.bytes * 8 * 4);
    this.scratchAddress = this.allocate(this.signatures.bytes * 16);
    this.signaturesAddress = this.allocate(this.signatures.bytes * itemCount);
  }

  get count(): number {
    return this.shelves.length;
  }

  /** Names the item that the next calls are about. It must equal no item added so far. */
  select(item: number): void {
    const { shelfPlanes } = this.signatures;
    const signature = this.signatureOf(item);
    this.item = item;
    this.signatures.write(item, this.bytes, signature);
    this.askedCount = this.signatures.listAsked(this.asked);
    this.narrowestShelf = 1 + shelfPlanes.findIndex((plane) => isOnPlane(this.bytes, signature, plane));
  }

  /** One of the last items added to the layer that dominates the selected item, or -1. */
  dominatorIn(layer: number): number {
    const shelves = this.shelves[layer];
    return this.arena.kernels.findDominator(
      shelves[shelves.length > 1 ? this.narrowestShelf : 0],
      this.item,
      this.askedAddress,
      this.askedCount,
      this.signaturesAddress,
      this.signatures.bytes,
    );
  }

  addTo(layer: number): void {
    if (layer === this.count) {
      this.shelves.push([this.newBlock(0)]);
      this.members.push([]);
    }
    const shelves = this.shelves[layer];
    this.append(shelves, 0, this.item);
    if (shelves.length > 1) {
      this.shelve(shelves, this.item);
    } else if (this.members[layer].push(this.item) === ITEMS_BEFORE_SHELVING) {
      shelves.push(...this.signatures.shelfPlanes.map(() => this.newBlock(0)));
      for (const member of this.members[layer]) this.shelve(shelves, member);
    }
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
    if (this.bytes.length === 0) {
      this.bytes = new Uint8Array(this.arena.buffer);
      this.words = new Uint32Array(this.arena.buffer);
      this.asked = new Uint32Array(this.arena.buffer, this.askedAddress ?? address);
    }
    return address;
  }
}
