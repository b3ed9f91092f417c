import quickselect from "quickselect";
import { positionsByCode } from "../columns/sections.ts";

/*
 * The items in an order that keeps like ones together: by kind, and then halved again and again along whatever
 * parts them most. Each stretch of that order is a node, and a factor's summary of a node bounds all its items at once.
 *
 *   order   | dentists: west · east | pizzerias: cheap, west · cheap, east · dear | …
 *   groups  |           0           |                      1                      | …
 */

const SAMPLED_FOR_A_SPLIT = 24;

export interface StoredTree {
  order: Uint32Array;
  groupStarts: Uint32Array;
}

/** `width` numbers for each item, row after row. NaN is unknown. */
export interface Points {
  values: Float32Array;
  width: number;
}

/** Points that the items can be parted by, and about how much log-likeness a spread along one of their axes costs. */
export interface Axes extends Points {
  loss(spread: number, axis: number): number;
}

const middleOf = (start: number, end: number): number => (start + end) >>> 1;

function widestAxis(order: Uint32Array, start: number, end: number, all: readonly Axes[]) {
  const step = Math.ceil((end - start) / SAMPLED_FOR_A_SPLIT);
  let widest: { axes: Axes; axis: number; loss: number } | undefined;
  for (const axes of all) {
    for (let axis = 0; axis < axes.width; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let at = start; at < end; at += step) {
        const value = axes.values[order[at] * axes.width + axis];
        if (value < low) low = value;
        if (value > high) high = value;
      }
      const loss = high > low ? axes.loss(high - low, axis) : 0;
      if (loss > (widest?.loss ?? 0)) widest = { axes, axis, loss };
    }
  }
  return widest;
}

export function buildTree(
  groups: Uint32Array,
  groupCount: number,
  all: readonly Axes[],
  leafItems: number,
): StoredTree {
  const { starts: groupStarts, entries } = positionsByCode(groups, groupCount);
  const order = entries as Uint32Array;
  const keys = new Float32Array(order.length);
  const byKey = (a: number, b: number) => (keys[a] < keys[b] ? -1 : keys[a] > keys[b] ? 1 : 0);
  function split(start: number, end: number): void {
    const widest = end - start > leafItems && widestAxis(order, start, end, all);
    if (!widest) return;
    const { values, width } = widest.axes;
    for (let at = start; at < end; at++) {
      const value = values[order[at] * width + widest.axis];
      keys[order[at]] = Number.isNaN(value) ? Infinity : value;
    }
    quickselect(order as unknown as number[], middleOf(start, end), start, end - 1, byKey);
    split(start, middleOf(start, end));
    split(middleOf(start, end), end);
  }
  for (let group = 0; group < groupCount; group++) split(groupStarts[group], groupStarts[group + 1]);
  return { order, groupStarts };
}

/** Node g is the root of group g. A node's two children come after it, side by side. */
export class Tree {
  readonly order: Uint32Array;
  readonly groupCount: number;
  /** By node: its stretch of the order, its group, and its first child, which is 0 for a leaf. */
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
  readonly groups: Uint32Array;
  readonly children: Uint32Array;
  readonly #boxes = new Map<Float32Array, Float32Array>();

  constructor({ order, groupStarts }: StoredTree, leafItems: number) {
    const starts = Array.from(groupStarts.subarray(0, -1));
    const ends = Array.from(groupStarts.subarray(1));
    const groups = starts.map((_, group) => group);
    const children: number[] = [];
    this.groupCount = starts.length;
    for (let node = 0; node < starts.length; node++) {
      const isLeaf = ends[node] - starts[node] <= leafItems;
      children.push(isLeaf ? 0 : starts.length);
      if (isLeaf) continue;
      const middle = middleOf(starts[node], ends[node]);
      starts.push(starts[node], middle);
      ends.push(middle, ends[node]);
      groups.push(groups[node], groups[node]);
    }
    this.order = order;
    this.starts = Uint32Array.from(starts);
    this.ends = Uint32Array.from(ends);
    this.groups = Uint32Array.from(groups);
    this.children = Uint32Array.from(children);
  }

  /** For each node, `width` words that hold every bit that `mark` sets for one of its rows. */
  bits(width: number, mark: (row: number, bits: Int32Array, at: number) => void): Int32Array {
    const { order, starts, ends, children } = this;
    const bits = new Int32Array(starts.length * width);
    for (let node = starts.length - 1; node >= 0; node--) {
      const first = children[node] * width;
      if (first === 0) for (let at = starts[node]; at < ends[node]; at++) mark(order[at], bits, node * width);
      else for (let at = 0; at < width; at++) bits[node * width + at] = bits[first + at] | bits[first + width + at];
    }
    return bits;
  }

  /** The lowest known value on an axis in a node is at `2 × (node × width + axis)`, and the highest after it. */
  boxes({ values, width }: Points): Float32Array {
    const known = this.#boxes.get(values);
    if (known) return known;
    const { order, starts, ends, children } = this;
    const boxes = new Float32Array(starts.length * width * 2);
    for (let node = starts.length - 1; node >= 0; node--) {
      for (let axis = 0; axis < width; axis++) {
        let low = Infinity;
        let high = -Infinity;
        if (children[node] > 0) {
          const first = 2 * (children[node] * width + axis);
          low = Math.min(boxes[first], boxes[first + 2 * width]);
          high = Math.max(boxes[first + 1], boxes[first + 2 * width + 1]);
        } else {
          for (let at = starts[node]; at < ends[node]; at++) {
            const value = values[order[at] * width + axis];
            if (value < low) low = value;
            if (value > high) high = value;
          }
        }
        boxes[2 * (node * width + axis)] = low;
        boxes[2 * (node * width + axis) + 1] = high;
      }
    }
    this.#boxes.set(values, boxes);
    return boxes;
  }
}

/** How far a value lies outside the range that starts at `boxes[at]`. It is infinite for a range with nothing in it. */
export const gapTo = (boxes: Float32Array, at: number, value: number): number =>
  Math.max(0, boxes[at] - value, value - boxes[at + 1]);
