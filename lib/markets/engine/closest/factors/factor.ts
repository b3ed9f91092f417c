import type { ItemProfile } from "../../profile.ts";
import type { Axes, Tree } from "../tree.ts";

/** A likeness in plain words, said of the rival. */
export interface Phrase {
  text: string;
  /** It is worth a place in the one line that says why a rival is listed. */
  telling?: boolean;
  /** It says that the two are unlike, or alike only as most are, and so is never given as a reason. */
  against?: boolean;
  /** Part of it rests on an empty cell, or on very few reviews. */
  estimate?: boolean;
}

/** One factor, set for the item that a question is about. */
export interface Comparison {
  /** Above 0 and at most 1, or NaN where the rival has no value. */
  likeness(row: number): number;
  /** For each node of the tree, a likeness that none of its items with a value exceeds. */
  bound(tree: Tree): (node: number) => number;
  phrase(row: number): Phrase;
  /** Given by the factor that the tree is grouped by: each group's likeness, or `typical` for the group of no kind. */
  byGroup?(typical: number): Float64Array;
}

/** One way in which two items can be alike. */
export interface Factor {
  /** What it compares in this market, as a sentence. */
  about: string;
  /** What is said when one of the two has no value. */
  unknown: string;
  knows(row: number): boolean;
  /** Undefined where the item itself has no value. */
  compare(profile: ItemProfile): Comparison | undefined;
  axes?: Axes;
}
