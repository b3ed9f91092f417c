import { hasPrice } from "../pages/amounts.ts";
import { Interval } from "../pages/clocks.ts";
import { HEADING, isPriceRule, MAIN, type Page, PICTURE, TITLE, type Volatile } from "../pages/page.ts";
import { comparable, countOf, groupBy, titleParts } from "../pages/text.ts";
import { type Alignment, align, type Gap, remove, takeAlike } from "./alignment.ts";
import { fits, isWhollyVolatile } from "./churn.ts";
import { isFigure } from "./figures.ts";

/** One block, before and after. An empty side means that it was added or removed. */
export interface Edit {
  before: string;
  after: string;
  /** The block's bits of `Page.roles`. */
  role: number;
  /** For a bare price or stock level, the block that says what it belongs to. */
  label?: string;
  /** Both sides without what churns, by which the same edit is known on other pages. */
  steady?: [string, string];
  /** Why this block's next edits will not be reported. */
  note?: string;
}

/** A block that rotates among a few texts often shows the same one twice, so its mark outlives some quiet runs. */
const MAX_QUIET_RUNS = 5;

const isCount = (text: string): boolean => /^\d{1,4}$/.test(text);
const sortedWords = (text: string): string => text.split(" ").sort().join(" ");

class Version {
  readonly blocks: string[];
  readonly keys: string[];
  readonly marks: Map<number, Volatile>;
  readonly leftOut: (at: number) => boolean;

  /** Blocks that are `leftOut` match nothing, and are no edit. */
  constructor(page: Page, side: string, leftOut: (at: number) => boolean) {
    this.leftOut = leftOut;
    this.blocks = page.blocks;
    this.keys = page.blocks.map((text, at) => (leftOut(at) ? `\n${side} ${at}` : comparable(text)));
    this.marks = new Map(page.volatile.map((mark) => [mark.block, mark]));
  }

  rotates = (at: number): boolean => isWhollyVolatile(this.marks.get(at));

  /** Each figure, with the nearest blocks above and below it that the page has only once and `other` has too. */
  figures(other: Version): { at: number; above: number; below: number }[] {
    const [counts, others] = [countOf(this.keys), new Set(other.keys)];
    const figures: { at: number; above: number; below: number }[] = [];
    let [above, settled, rank] = [-1, 0, 1];
    this.blocks.forEach((text, at) => {
      if (this.marks.has(at)) return;
      // The numbers of a numbered list stay put when its entries move.
      if (text === String(rank)) rank++;
      else if (isFigure(text) || isCount(text)) figures.push({ at, above, below: -1 });
      else if (counts.get(this.keys[at]) === 1 && others.has(this.keys[at])) {
        above = at;
        while (settled < figures.length) figures[settled++].below = at;
      }
    });
    return figures;
  }
}

/** Prices or quantities that traded places: the page has the same blocks, but a figure has left both of its neighbours. */
function swappedFigures(old: Version, current: Version, unmatched: Set<number>): Edit[] {
  const figures = old.figures(current);
  const beside = ({ keys }: Version, at: number, neighbour: number) => `${keys[at]}\n${keys[neighbour]}`;
  const belowSame = new Set(figures.map(({ at, above }) => beside(old, at, above)));
  const aboveSame = new Set(figures.map(({ at, below }) => beside(old, at, below)));
  const byLabel = groupBy(figures, ({ above }) => old.keys[above]);
  return current.figures(old).flatMap(({ at, above, below }) => {
    const former = byLabel.get(current.keys[above]);
    if (!former || unmatched.has(at)) return [];
    if (belowSame.has(beside(current, at, above)) || aboveSame.has(beside(current, at, below))) return [];
    const alike = former.slice(0, 5).find((figure) => hasPrice(old.blocks[figure.at]) === hasPrice(current.blocks[at]));
    if (!alike || old.leftOut(alike.at)) return [];
    return [{ before: old.blocks[alike.at], after: current.blocks[at], role: MAIN, label: current.blocks[above] }];
  });
}

function titleEdits(before: Page, after: Page, edits: Edit[]): Edit[] {
  const churns = ({ volatile, title }: Page, other: Page) =>
    fits(
      volatile.find(({ block }) => block === TITLE),
      title,
      other.title,
    );
  if (churns(before, after) || churns(after, before)) return [];
  const [olds, news] = [before, after].map(({ title }) => titleParts(title));
  const shown = new Set([...before.blocks, ...after.blocks]);
  const only = (parts: string[], others: string[]) =>
    parts.filter((part) => !others.some((other) => comparable(other) === comparable(part))).join(" – ");
  const edit = { before: only(olds, news), after: only(news, olds), role: MAIN | HEADING };
  if (new Interval(before, after).ticks([edit.before], [edit.after]).length > 0) return [];
  const repeatsText = shown.has(edit.after) && (edits.length > 0 || after.volatile.length > 0);
  return edit.before && edit.after && !repeatsText ? [edit] : [];
}

/** Aligns two versions, taking a block that moved only with the clock for its former self. */
function alignThroughTime(old: Version, current: Version, interval: Interval): Alignment {
  const alignment = align(old.keys, current.keys);
  const olds = alignment.gaps.flatMap((gap) => gap.before).filter((at) => !old.leftOut(at));
  const news = alignment.gaps.flatMap((gap) => gap.after).filter((at) => !current.leftOut(at));
  const ticks = interval.ticks(
    olds.map((at) => old.blocks[at]),
    news.map((at) => current.blocks[at]),
  );
  for (const [from, to] of ticks) current.keys[news[to]] = old.keys[olds[from]];
  return ticks.length > 0 ? align(old.keys, current.keys) : alignment;
}

/**
 * What changed between two versions of a page, and the volatile marks that the new one should keep. `shifted` gives
 * each version's blocks that the other pages of a listing account for.
 */
export function editsBetween(
  before: Page,
  after: Page,
  shifted?: Map<Page, Set<number>>,
): { edits: Edit[]; volatile: Volatile[] } {
  const isUpgrade = before.reader !== after.reader;
  const leftOutOf = (page: Page) => (at: number) =>
    shifted?.get(page)?.has(at) || (isUpgrade && (page.roles[at] & PICTURE) > 0);
  const [old, current] = [new Version(before, "old", leftOutOf(before)), new Version(after, "new", leftOutOf(after))];
  const { partners, gaps } = alignThroughTime(old, current, new Interval(before, after));
  const unmatched = new Set(gaps.flatMap((gap) => gap.after));
  const volatile = [...after.volatile];
  const inherit = (from: number, block: number) => {
    const mark = old.marks.get(from);
    const quietRuns = (mark?.quietRuns ?? 0) + 1;
    if (mark && !current.marks.has(block) && quietRuns <= MAX_QUIET_RUNS) volatile.push({ ...mark, block, quietRuns });
  };
  for (const from of old.marks.keys()) if (partners[from] >= 0) inherit(from, partners[from]);

  const editsIn = (gap: Gap): Edit[] => {
    gap.before = gap.before.filter((at) => !old.leftOut(at));
    gap.after = gap.after.filter((at) => !current.leftOut(at));
    const joined = (version: Version, blocks: number[]) => comparable(blocks.map((at) => version.blocks[at]).join(" "));
    if (joined(old, gap.before) === joined(current, gap.after)) return [];

    const [oldSlots, newSlots] = [gap.before.filter(old.rotates), gap.after.filter(current.rotates)];
    // Among random picks, one that came up in both fetches looks stable by chance.
    const isCarousel =
      gap.before.length === gap.after.length &&
      Math.min(oldSlots.length, newSlots.length) >= Math.max(2, 0.6 * gap.after.length);
    gap.before = gap.before.filter((at) => !old.rotates(at));
    gap.after = gap.after.filter((at) => !current.rotates(at));

    const pairs = takeAlike(gap, old.blocks, current.blocks);
    // A rotating block that was caught in only one of the two runs stands for one block of the other.
    const unseenNow = oldSlots.slice(newSlots.length, newSlots.length + gap.after.length);
    unseenNow.forEach((from, at) => void inherit(from, gap.after[at]));
    gap.after = isCarousel ? [] : gap.after.slice(unseenNow.length);
    gap.before = isCarousel ? [] : gap.before.slice(Math.max(0, newSlots.length - oldSlots.length));
    if (gap.before.length === gap.after.length) {
      const replaced = gap.before.map((from, at): [number, number] => [from, gap.after[at]]);
      remove(gap, replaced);
      for (const pair of replaced) pairs.push(pair);
    }

    const placed: [number, Edit][] = gap.before.map((at) => [
      -1,
      { before: old.blocks[at], after: "", role: before.roles[at] },
    ]);
    for (const at of gap.after) placed.push([at, { before: "", after: current.blocks[at], role: after.roles[at] }]);
    for (const [from, to] of pairs) {
      const edit: Edit = { before: old.blocks[from], after: current.blocks[to], role: after.roles[to] };
      const [oldMark, mark] = [old.marks.get(from), current.marks.get(to)];
      if (oldMark && mark) edit.steady = [oldMark.stable.join("…"), mark.stable.join("…")];
      // Links side by side make one block, and a menu in a new order says nothing new.
      const isFurniture = !(after.roles[to] & MAIN) && !/\d/.test(edit.after);
      if (isFurniture && sortedWords(edit.before) === sortedWords(edit.after)) continue;
      if (fits(oldMark, edit.before, edit.after) || fits(mark, edit.after, edit.before)) inherit(from, to);
      else placed.push([to, isFigure(edit.after) || isCount(edit.after) ? { ...edit, label: labels.get(to) } : edit]);
    }
    return placed.sort(([a], [b]) => a - b).map(([, edit]) => edit);
  };

  const labels = new Map(current.figures(old).map(({ at, above }) => [at, current.blocks[above]]));
  const edits = [...gaps.flatMap(editsIn), ...swappedFigures(old, current, unmatched)];
  const all = underSameRules(before, after, [...titleEdits(before, after, edits), ...edits]);
  // An older reader may have decoded the same bytes wrongly.
  return { edits: isUpgrade ? all.filter((edit) => !edit.before.includes("\ufffd")) : all, volatile };
}

/** A new ignore rule takes text away and a dropped one brings text back, though the site did neither. */
function underSameRules(before: Page, after: Page, edits: Edit[]): Edit[] {
  const hasOwnRule = (page: Page, other: Page) =>
    page.rules.some((rule) => !isPriceRule(rule) && !other.rules.includes(rule));
  const isPartOf = (part: string, whole: string) => {
    let at = 0;
    for (const letter of whole) if (part.startsWith(letter, at)) at += letter.length;
    return at === part.length;
  };
  const [stricter, looser] = [hasOwnRule(after, before), hasOwnRule(before, after)];
  return edits.filter(
    (edit) => !(stricter && isPartOf(edit.after, edit.before)) && !(looser && isPartOf(edit.before, edit.after)),
  );
}
