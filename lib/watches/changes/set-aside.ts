import { shorten } from "../../core/wording.ts";
import { MAX_SET_ASIDE } from "../pages/limits.ts";
import { isHalfDrawn, isPriceRule, MAIN, type Page } from "../pages/page.ts";
import type { Changes } from "../pages/report.ts";
import { SET_ASIDE_REASONS, type SetAsideReason } from "../pages/set-aside-reasons.ts";
import { groupBy } from "../pages/text.ts";
import { aroundNumbers } from "./churn.ts";
import type { Edit, EditedPage } from "./edits.ts";
import { touchesTrade } from "./figures.ts";
import { keyOf } from "./site-wide.ts";
import { wordDiff } from "./word-diff.ts";

/** Picks, from the edits that have no reason yet, those that one reason explains. */
export type Tagger = [reason: SetAsideReason, explains: (pages: EditedPage[]) => Edit[]];

const QUOTED_LENGTH = 500;

const withEdits = (pages: EditedPage[], keeps: (edit: Edit) => boolean): EditedPage[] =>
  pages.map((entry) => ({ ...entry, edits: entry.edits.filter(keeps) }));

/** Gives each edit the first reason that explains it. */
export function tagEdits(pages: EditedPage[], taggers: Tagger[]): void {
  for (const [reason, explains] of taggers)
    for (const edit of explains(withEdits(pages, (edit) => !edit.reason))) edit.reason = reason;
}

function isPartOf(part: string, whole: string): boolean {
  let at = 0;
  for (const letter of whole) if (part.startsWith(letter, at)) at += letter.length;
  return at === part.length;
}

/** The edits that come from how the two copies were read: other ignore rules, a newer reader, or a file that failed. */
export function readingEdits({ former, page, edits }: EditedPage): Edit[] {
  const hasOwnRule = (one: Page, other: Page) =>
    one.rules.some((rule) => !isPriceRule(rule) && !other.rules.includes(rule));
  const [stricter, looser] = [hasOwnRule(page, former), hasOwnRule(former, page)];
  const isUpgrade = former.reader !== page.reader;
  const copy = page.unrendered ?? page;
  if (isUpgrade && !copy.rendered && former.digest && former.digest === page.digest) return edits;
  // A newer reader scrolls further and reads more of a PDF. Only a price that moved in place is surely the site's doing.
  const seesOtherwise =
    isHalfDrawn(former) !== isHalfDrawn(copy) || (isUpgrade && (copy.rendered || copy.format === "pdf"));
  return edits.filter(
    (edit) =>
      (seesOtherwise && !(touchesTrade(edit) && aroundNumbers(edit.before, edit.after))) ||
      (stricter && isPartOf(edit.after, edit.before)) ||
      (looser && isPartOf(edit.before, edit.after)) ||
      // An older reader may have decoded the same bytes wrongly.
      (isUpgrade && edit.before.includes("\ufffd")) ||
      // The text has left the HTML, and a script now draws it.
      (page.unrendered && page.blocks.includes(edit.before)),
  );
}

/** Links side by side make one block, and a menu in a new order says nothing new. */
export function isReordering({ before, after, role }: Edit): boolean {
  const sortedWords = (text: string) => text.split(" ").sort().join(" ");
  return !(role & MAIN) && !/\d/.test(after) && sortedWords(before) === sortedWords(after);
}

/** An edit is reported unless it has a reason that the user has not asked to hear of. The rest are listed by reason. */
export function applyPolicy(
  pages: EditedPage[],
  alsoReport: SetAsideReason[],
): { reported: EditedPage[]; setAside: Changes["setAside"] } {
  const isReported = ({ reason }: Edit) => !reason || alsoReport.includes(reason);
  const others = pages.flatMap(({ page, edits }) =>
    edits.filter((edit) => !isReported(edit)).map((edit) => ({ page, edit })),
  );
  const setAside = [...groupBy(others, ({ edit }) => edit.reason as SetAsideReason)].map(([reason, all]) => {
    const distinct = [...groupBy(all, ({ edit }) => keyOf(edit)).values()];
    const edits = distinct.slice(0, MAX_SET_ASIDE).map(([{ page, edit }]) => ({
      url: page.url,
      title: page.title,
      diff: wordDiff({ before: shorten(edit.before, QUOTED_LENGTH), after: shorten(edit.after, QUOTED_LENGTH) }),
    }));
    return { reason, why: SET_ASIDE_REASONS[reason], count: distinct.length, edits };
  });
  return { reported: withEdits(pages, isReported).filter(({ edits }) => edits.length > 0), setAside };
}
