import { hasPrice } from "../pages/amounts.ts";
import { Interval } from "../pages/clocks.ts";
import type { CrawledPage } from "../pages/crawl.ts";
import { HEADING, MAIN, type Page, PICTURE, REVEALED, TITLE, type Volatile } from "../pages/page.ts";
import type { SetAsideReason } from "../pages/set-aside-reasons.ts";
import { comparable, countOf, groupBy, titleParts } from "../pages/text.ts";
import { type Alignment, align, type Gap, takeAlike } from "./alignment.ts";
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
  /** Why it is taken for noise. */
  reason?: SetAsideReason;
}

/** A page with its former self and the edits between the two. */
export interface EditedPage {
  former: CrawledPage;
  page: CrawledPage;
  /** The copy that the next run compares with. */
  kept: CrawledPage;
  edits: Edit[];
}

/** A block that rotates among a few texts often shows the same one twice, so its mark outlives some quiet runs. */
const MAX_QUIET_RUNS = 5;

const isCount = (text: string): boolean => /^\d{1,4}$/.test(text);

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
      if (this.marks.has(at) || this.leftOut(at)) return;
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
    if (!alike) return [];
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
  const [olds, news] = [before, after].map(({ title }) => titleParts(title));
  const shown = new Set([...before.blocks, ...after.blocks]);
  const only = (parts: string[], others: string[]) =>
    parts.filter((part) => !others.some((other) => comparable(other) === comparable(part))).join(" – ");
  const edit: Edit = { before: only(olds, news), after: only(news, olds), role: MAIN | HEADING };
  const repeatsText = shown.has(edit.after) && (edits.length > 0 || after.volatile.length > 0);
  if (!edit.before || !edit.after || repeatsText) return [];
  if (churns(before, after) || churns(after, before)) return [{ ...edit, reason: "churn" }];
  return [
    new Interval(before, after).ticks([edit.before], [edit.after]).length > 0 ? { ...edit, reason: "clock" } : edit,
  ];
}

/** Aligns two versions, taking a block that moved only with the clock for its former self. */
function alignThroughTime(
  old: Version,
  current: Version,
  interval: Interval,
): Alignment & { ticks: [number, number][] } {
  const alignment = align(old.keys, current.keys);
  const olds = alignment.gaps.flatMap((gap) => gap.before).filter((at) => !old.leftOut(at));
  const news = alignment.gaps.flatMap((gap) => gap.after).filter((at) => !current.leftOut(at));
  const ticks = interval
    .ticks(
      olds.map((at) => old.blocks[at]),
      news.map((at) => current.blocks[at]),
    )
    .map(([from, to]): [number, number] => [olds[from], news[to]]);
  for (const [from, to] of ticks) current.keys[to] = old.keys[from];
  return { ...(ticks.length > 0 ? align(old.keys, current.keys) : alignment), ticks };
}

/** Which blocks have no counterpart by their nature: hidden copies of shown text, and kinds that an older reader left out. */
function incomparable(before: Page, after: Page): (page: Page, at: number) => boolean {
  const newKinds = ((before.reader ?? 1) < 2 ? PICTURE : 0) | ((before.reader ?? 1) < 3 ? REVEALED : 0);
  let shown: Set<string> | undefined;
  return ({ blocks, roles }, at) => {
    if (roles[at] & newKinds || !(roles[at] & REVEALED)) return (roles[at] & newKinds) > 0;
    // So a hidden "Sold out" that comes to be shown is an addition.
    shown ??= new Set([before, after].flatMap((page) => page.blocks.filter((_, i) => !(page.roles[i] & REVEALED))));
    return shown.has(blocks[at]);
  };
}

/**
 * Aligns two versions of a page and lists every edit, with the volatile marks that the new version should keep. The
 * clock, churn and a listing's shift decide which blocks are versions of each other, so those edits are tagged here.
 * `shifted` gives each version's blocks that the other pages of a listing account for.
 */
export function listEdits(
  before: Page,
  after: Page,
  shifted?: Map<Page, Set<number>>,
): { edits: Edit[]; volatile: Volatile[] } {
  const isIncomparable = incomparable(before, after);
  const leftOutOf = (page: Page) => (at: number) => shifted?.get(page)?.has(at) || isIncomparable(page, at);
  const [old, current] = [new Version(before, "old", leftOutOf(before)), new Version(after, "new", leftOutOf(after))];
  const { partners, gaps, ticks } = alignThroughTime(old, current, new Interval(before, after));
  const unmatched = new Set(gaps.flatMap((gap) => gap.after));
  const volatile = [...after.volatile];
  const inherit = (from: number, block: number) => {
    const mark = old.marks.get(from);
    const quietRuns = (mark?.quietRuns ?? 0) + 1;
    if (mark && !current.marks.has(block) && quietRuns <= MAX_QUIET_RUNS) volatile.push({ ...mark, block, quietRuns });
  };
  for (const from of old.marks.keys()) if (partners[from] >= 0) inherit(from, partners[from]);

  /** A side that is -1 has no block. */
  const editOf = (from = -1, to = -1, reason?: SetAsideReason): Edit => ({
    before: old.blocks[from] ?? "",
    after: current.blocks[to] ?? "",
    role: after.roles[to] ?? before.roles[from],
    reason,
  });

  /** Takes the rotating blocks out of a gap, with those of the other version that stand in their places. */
  const takeRotating = (gap: Gap, oldSlots: number[], newSlots: number[], isCarousel: boolean): Edit[] => {
    // A rotating block that was caught in only one of the two runs stands for one block of the other.
    const spare = oldSlots.slice(newSlots.length, newSlots.length + gap.after.length);
    spare.forEach((from, at) => void inherit(from, gap.after[at]));
    const news = [...newSlots, ...gap.after.splice(0, isCarousel ? Infinity : spare.length)];
    const olds = [...oldSlots, ...gap.before.splice(0, isCarousel ? Infinity : newSlots.length - oldSlots.length)];
    return (olds.length > news.length ? olds : news).map((_, at) => editOf(olds[at], news[at], "churn"));
  };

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

    const alike = takeAlike(gap, old.blocks, current.blocks);
    const rotating = takeRotating(gap, oldSlots, newSlots, isCarousel);
    const rest =
      gap.before.length === gap.after.length
        ? gap.before.map((from, at) => [from, gap.after[at]])
        : [...gap.before.map((from) => [from, -1]), ...gap.after.map((to) => [-1, to])];
    const pairs = [...alike, ...rest].sort(([, a], [, b]) => a - b);
    return pairs
      .map(([from, to]): Edit => {
        const edit = editOf(from, to);
        if (from < 0 || to < 0) return edit;
        const [oldMark, mark] = [old.marks.get(from), current.marks.get(to)];
        if (oldMark && mark) edit.steady = [oldMark.stable.join("…"), mark.stable.join("…")];
        if (!fits(oldMark, edit.before, edit.after) && !fits(mark, edit.after, edit.before))
          return isFigure(edit.after) || isCount(edit.after) ? { ...edit, label: labels.get(to) } : edit;
        inherit(from, to);
        return { ...edit, reason: "churn" };
      })
      .concat(rotating);
  };

  const passed = (page: Page, other: Page): number[] => {
    const stays = new Set(shifted?.has(page) ? other.blocks : []);
    return [...(shifted?.get(page) ?? [])].filter((at) => !stays.has(page.blocks[at]));
  };
  const labels = new Map(current.figures(old).map(({ at, above }) => [at, current.blocks[above]]));
  const edits = [
    ...gaps.flatMap(editsIn),
    ...swappedFigures(old, current, unmatched),
    ...ticks.map(([from, to]) => editOf(from, to, "clock")),
    ...passed(before, after).map((from) => editOf(from, -1, "listing")),
    ...passed(after, before).map((to) => editOf(-1, to, "listing")),
  ];
  const titles = titleEdits(
    before,
    after,
    edits.filter(({ reason }) => !reason),
  );
  return { edits: [...titles, ...edits], volatile };
}
