import type { Shortlist } from "../algorithms/shortlist.ts";
import { Arena } from "../arena.ts";
import type { IndexArrays } from "../format.ts";
import type { ItemTable, PreparedItem } from "../items.ts";
import { NODE_BYTES, ROW_BYTES, TreeProgram } from "../scoring/tree-program.ts";
import type { Counters } from "../types.ts";
import { RoughRows } from "./rough-rows.ts";

const LANES = 16;
const QUEUE_ROWS = 2 * LANES;
const FIELD_WORDS = 8;
/** Twice the most that one single-precision operation is off by, as a part of its result. */
const ROUNDING = 2 ** -23;
/** More than all that single precision can lose by underflow. */
const UNDERFLOW = 1e-30;

/** A tier of the prefix tree, its number of segments, and what the target covers of it. */
export interface Tier {
  tier: number;
  size: number;
  covered: number;
}

/** What a screen needs of the search that it serves. */
interface Screened {
  target: PreparedItem;
  reach: number;
  shortlist: Shortlist;
  counters: Counters;
  /** In the order to take them. */
  tiers: readonly Tier[];
  /** Takes a row that passed. */
  enqueue(row: number): void;
}

/** The rows that wait for one tier, each with a bound on its overlap from the tiers before. */
interface Queue {
  rows: Uint32Array;
  bounds: Float64Array;
  count: number;
}

/**
 * Stands between the prefilter and the scorer. It does the scorer's sum over rough rows, in single precision, which bounds an
 * overlap to within about a hundredth in a fraction of the time. A row is dropped as soon as it could not make the list
 * with all the tiers that are left. Each tier has a queue, so that the long ones run on full batches of the few that last.
 */
export class Screen {
  private readonly arena = new Arena();
  private readonly rough: RoughRows;
  private readonly tierAddresses: number[];
  /** What a sum is multiplied by, to make up for every rounding on the way to it. */
  private readonly allowance: number;
  private readonly queues: Queue[];
  /** The plan and its fields are laid out as assembly/estimate.ts describes. */
  private readonly plan: Uint32Array;
  private readonly values: Float32Array;
  private search!: Screened;

  constructor(arrays: IndexArrays, table: ItemTable, totalShare: number) {
    const { arena } = this;
    const needCount = table.needs.length;
    const rowBytes = RoughRows.rowBytes(table);
    const program = new TreeProgram(arrays);
    const plan = arena.allocate(ROW_BYTES);
    const words = arena.allocate((rowBytes / 4) * ROW_BYTES);
    const values = arena.allocate((needCount + 1) * ROW_BYTES);
    const products = arena.allocate((needCount + 2) * ROW_BYTES);
    const sums = arena.allocate(ROW_BYTES);
    const fields = arena.allocate(needCount * FIELD_WORDS * 4);
    const nodes = arena.allocate(program.nodeCount * NODE_BYTES);
    const queues = Array.from(arrays.tierStarts.subarray(1), () => arena.allocate(QUEUE_ROWS * 12));
    const rough = arena.allocate(arrays.reaches.length * rowBytes);

    const { buffer } = arena;
    const floats = new Float32Array(buffer);
    this.rough = new RoughRows(table, arrays.reaches, new Uint8Array(buffer, rough, arrays.reaches.length * rowBytes));
    this.tierAddresses = program.write(buffer, { nodes, values, products }, (address, share) => {
      floats[address / 4] = share / totalShare;
    });
    // A term is rounded a few times for each of its needs, and once for each term that is added after it.
    this.allowance = Math.exp(ROUNDING * (program.largestTier + 4 * needCount + 8));
    this.queues = queues.map((address) => ({
      rows: new Uint32Array(buffer, address, QUEUE_ROWS),
      bounds: new Float64Array(buffer, address + QUEUE_ROWS * 4, QUEUE_ROWS),
      count: 0,
    }));
    this.plan = new Uint32Array(buffer, plan, 6);
    this.plan.set([rough, rowBytes, words, fields, fields, sums]);
    this.values = new Float32Array(buffer, values, (needCount + 1) * LANES).fill(1).subarray(0, -LANES);
    new Float32Array(buffer, products, LANES).fill(1);
  }

  /** Starts on a search, and plans to unpack the needs that its target covers at all. */
  aim(search: Screened): void {
    const [, , words, fields] = this.plan;
    const asWords = new Uint32Array(this.arena.buffer, fields);
    const asFloats = new Float32Array(this.arena.buffer, fields);
    let at = 0;
    search.target.values.forEach((cap, need) => {
      if (cap === 0) return;
      const { word, shift, mask, scale } = this.rough.field(need);
      asWords.set([words + word * ROW_BYTES, shift, mask, this.values.byteOffset + need * ROW_BYTES], at);
      asFloats.set([scale, cap], at + 4);
      at += FIELD_WORDS;
    });
    this.plan[4] = fields + at * 4;
    this.values.fill(0);
    this.search = search;
    for (const queue of this.queues) queue.count = 0;
  }

  add(row: number): void {
    const queue = this.queues[0];
    queue.rows[queue.count] = row;
    if (++queue.count === QUEUE_ROWS) this.run(0);
  }

  flush(): void {
    for (let step = 0; step < this.queues.length; step++) if (this.queues[step].count > 0) this.run(step);
  }

  private run(step: number): void {
    const { search, tierAddresses } = this;
    const { shortlist, counters } = search;
    const { tier, size, covered } = search.tiers[step];
    const queue = this.queues[step];
    const { rows, bounds, count } = queue;
    if (step === 0) {
      this.rough.prepare(rows, count, search.target);
      bounds.fill(search.reach, 0, count);
    }
    const kept = this.arena.kernels.estimate(
      this.plan.byteOffset,
      tierAddresses[tier],
      tierAddresses[tier + 1],
      rows.byteOffset,
      bounds.byteOffset,
      count,
      this.allowance,
      UNDERFLOW - covered,
      shortlist.base,
      shortlist.slope,
    );
    counters.coverages += count * size;
    counters.postPruned += count - kept;
    queue.count = 0;
    const next = this.queues.at(step + 1);
    for (let at = 0; at < kept; at++) {
      if (!next) search.enqueue(rows[at]);
      else {
        next.rows[next.count] = rows[at];
        next.bounds[next.count] = bounds[at];
        if (++next.count === QUEUE_ROWS) this.run(step + 1);
      }
    }
  }
}
