import { withoutReadings } from "../pages/clocks.ts";
import { MAX_EXAMPLES } from "../pages/limits.ts";
import { CODE, LINK, MAIN, PICTURE } from "../pages/page.ts";
import { type Changes, EDIT_SUBJECTS, type EditSubject } from "../pages/report.ts";
import { comparable, countOf, groupBy } from "../pages/text.ts";
import type { Edit, EditedPage } from "./edits.ts";
import { isFigure, movesNumber, movesQuantity, touchesTrade } from "./figures.ts";
import { wordDiff } from "./word-diff.ts";

const MIN_PAGES = 3;

/** The same for one edit on every page that has it. */
export const keyOf = ({ before, after, steady = [before, after] }: Edit): string =>
  comparable(steady.map(withoutReadings).join("\n"));

/** Links that one page alone has are its content, such as a list of downloads. */
function subjectOf(edit: Edit, mayBeMenu: boolean): EditSubject {
  if (touchesTrade(edit) && !(edit.role & CODE)) return "figures";
  const isContent = edit.role & LINK ? !mayBeMenu : edit.role & MAIN;
  // Terms such as "free returns within 30 days" often stand in a banner or a footer.
  if (!isContent) return !(edit.role & LINK) && movesQuantity(edit) ? "figures" : "menus";
  return !(edit.role & (CODE | LINK)) && movesNumber(edit) ? "figures" : "text";
}

const rankOf = (about: EditSubject): number => EDIT_SUBJECTS.indexOf(about);

type Described = Omit<Changes["changed"][number], "url" | "title"> & { about: EditSubject };

/** A figure that moved comes first and menus last. The rest keeps its order, so that new passages can be read. */
function placeOf(edit: Edit & { about: EditSubject }): number {
  const isPassage = edit.about === "figures" && !(edit.before && edit.after) && !touchesTrade(edit);
  return rankOf(isPassage ? "text" : edit.about) + (edit.about === "menus" && edit.role & LINK ? 1 : 0);
}

function describe(edits: Edit[], mayBeMenu: boolean): Described {
  const distinct = [...new Map(edits.map((edit) => [`${keyOf(edit)}\n${edit.label}`, edit])).values()]
    .map((edit) => ({ ...edit, about: subjectOf(edit, mayBeMenu) }))
    .sort((a, b) => placeOf(a) - placeOf(b));
  const note = distinct.find((edit) => edit.note)?.note;
  return {
    about: EDIT_SUBJECTS.find((subject) => distinct.some(({ about }) => about === subject)) as EditSubject,
    added: distinct.map(({ after }) => after).filter(Boolean),
    removed: distinct.map(({ before }) => before).filter(Boolean),
    diffs: distinct.map((edit) => wordDiff(edit.role & PICTURE ? { ...edit, label: "Image" } : edit)),
    ...(note && { note }),
  };
}

const changedLength = ({ diffs }: Described): number =>
  diffs.flat().reduce((sum, { kind, text }) => sum + (kind === "same" ? 0 : text.length), 0);

/** Parts each page's own edits from those that repeat across the site. `compared` counts the pages seen both times. */
export function sortEdits(edited: EditedPage[], compared: number): Pick<Changes, "changed" | "siteWide"> {
  const counts = countOf(edited.flatMap(({ edits }) => [...new Set(edits.map(keyOf))]));
  const repeats = (edit: Edit) => {
    const pages = counts.get(keyOf(edit)) ?? 0;
    const isOnMost = pages > Math.max(1, compared / 2);
    // A few products that all go from €10 to €12 are each news.
    return isOnMost || (pages >= MIN_PAGES && !isFigure(edit.after || edit.before));
  };
  // On some page, a block that the template gained or lost may have been paired with a neighbour.
  const unpaired = (edit: Edit): Edit[] => {
    const halves = [
      { before: edit.before, after: "", role: edit.role },
      { before: "", after: edit.after, role: edit.role },
    ];
    return !repeats(edit) && halves.some(repeats) ? halves : [edit];
  };

  const changed: (Changes["changed"][number] & Described)[] = [];
  const shared = new Map<string, { edit: Edit; pages: Set<number> }>();
  edited.forEach(({ page, edits }, at) => {
    const own: Edit[] = [];
    for (const edit of edits.flatMap(unpaired)) {
      if (!repeats(edit)) {
        own.push(edit);
        continue;
      }
      const entry = shared.get(keyOf(edit)) ?? { edit: { ...edit, label: undefined }, pages: new Set() };
      entry.pages.add(at);
      shared.set(keyOf(edit), entry);
    }
    if (own.length > 0) changed.push({ url: page.url, title: page.title, ...describe(own, compared < MIN_PAGES) });
  });

  const siteWide = [...groupBy(shared.values(), ({ pages }) => [...pages].join()).values()].map((group) => ({
    ...describe(
      group.map(({ edit }) => edit),
      true,
    ),
    pages: group[0].pages.size,
    examples: [...group[0].pages].slice(0, MAX_EXAMPLES).map((at) => edited[at].page.url),
  }));
  const sizes = new Map(changed.map((page) => [page, changedLength(page)]));
  return {
    changed: changed.sort((a, b) => rankOf(a.about) - rankOf(b.about) || Number(sizes.get(b)) - Number(sizes.get(a))),
    siteWide: siteWide.sort((a, b) => rankOf(a.about) - rankOf(b.about) || b.pages - a.pages),
  };
}
