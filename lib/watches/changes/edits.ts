import { hasPrice } from "../pages/amounts.ts";
import { comparable, isClockTick } from "../pages/clocks.ts";
import { MAIN, type Page, TITLE, type Volatile } from "../pages/page.ts";
import { countOf, groupBy, titleParts } from "../pages/text.ts";
import { align, type Gap, remove, takeAlike } from "./alignment.ts";
import { fits, isWhollyVolatile } from "./churn.ts";

/** One block, before and after. An empty side means that it was added or removed. */
export interface Edit {
  before: string;
  after: string;
  /** For a bare price or stock level, the block that says what it belongs to. */
  label?: string;
  /** Both sides without what churns, by which the same edit is known on other pages. */
  steady?: [string, string];
}

/** A block that rotates among a few texts often shows the same one twice, so its mark outlives some quiet runs. */
const MAX_QUIET_RUNS = 5;
const STOCK = /\b(?:in stock|out of stock|sold out|(?:un)?available|\d+ (?:\w+ )?(?:left|remaining))\b/i;

/** Whether a block means nothing without its neighbours. */
export const isFigure = (text: string): boolean =>
  text.length < 40 && (hasPrice(text) || STOCK.test(text)) && (text.match(/\p{L}{4,}/gu)?.length ?? 0) < 3;

const isCount = (text: string): boolean => /^\d{1,4}$/.test(text);
const sortedWords = (text: string): string => text.split(" ").sort().join(" ");

class Version {
  readonly blocks: string[];
  readonly keys: string[];
  readonly marks: Map<number, Volatile>;

  constructor(page: Page) {
    this.blocks = page.blocks;
    this.keys = page.blocks.map(comparable);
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
    return alike ? [{ before: old.blocks[alike.at], after: current.blocks[at], label: current.blocks[above] }] : [];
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
  const edit = { before: only(olds, news), after: only(news, olds) };
  const repeatsText = shown.has(edit.after) && (edits.length > 0 || after.volatile.length > 0);
  return edit.before && edit.after && !repeatsText ? [edit] : [];
}

/** What changed between two versions of a page, and the volatile marks that the new one should keep. */
export function editsBetween(before: Page, after: Page): { edits: Edit[]; volatile: Volatile[] } {
  const [old, current] = [new Version(before), new Version(after)];
  const { partners, gaps } = align(old.keys, current.keys);
  const unmatched = new Set(gaps.flatMap((gap) => gap.after));
  const volatile = [...after.volatile];
  const inherit = (from: number, block: number) => {
    const mark = old.marks.get(from);
    const quietRuns = (mark?.quietRuns ?? 0) + 1;
    if (mark && !current.marks.has(block) && quietRuns <= MAX_QUIET_RUNS) volatile.push({ ...mark, block, quietRuns });
  };
  for (const from of old.marks.keys()) if (partners[from] >= 0) inherit(from, partners[from]);

  const editsIn = (gap: Gap): Edit[] => {
    const label = current.blocks[gap.after[0] - 1] ?? "";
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

    const placed: [number, Edit][] = gap.before.map((at) => [-1, { before: old.blocks[at], after: "" }]);
    for (const at of gap.after) placed.push([at, { before: "", after: current.blocks[at] }]);
    for (const [from, to] of pairs) {
      const edit: Edit = { before: old.blocks[from], after: current.blocks[to] };
      const [oldMark, mark] = [old.marks.get(from), current.marks.get(to)];
      if (oldMark && mark) edit.steady = [oldMark.stable.join("…"), mark.stable.join("…")];
      // Links side by side make one block, and a menu in a new order says nothing new.
      const isFurniture = !(after.roles[to] & MAIN) && !/\d/.test(edit.after);
      if (isFurniture && sortedWords(edit.before) === sortedWords(edit.after)) continue;
      if (fits(oldMark, edit.before, edit.after) || fits(mark, edit.after, edit.before)) inherit(from, to);
      else if (!isClockTick(edit.before, edit.after, label)) {
        placed.push([to, isFigure(edit.after) ? { ...edit, label: labels.get(to) } : edit]);
      }
    }
    return placed.sort(([a], [b]) => a - b).map(([, edit]) => edit);
  };

  const labels = new Map(current.figures(old).map(({ at, above }) => [at, current.blocks[above]]));
  const edits = [...gaps.flatMap(editsIn), ...swappedFigures(old, current, unmatched)];
  return { edits: underSameRules(before, after, [...titleEdits(before, after, edits), ...edits]), volatile };
}

/** A new ignore rule takes text away and a dropped one brings text back, though the site did neither. */
function underSameRules(before: Page, after: Page, edits: Edit[]): Edit[] {
  const hasOwnRule = (page: Page, other: Page) => page.rules.some((rule) => !other.rules.includes(rule));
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
