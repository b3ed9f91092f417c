import { comparable } from "../pages/clocks.ts";
import { MAX_EXAMPLES } from "../pages/limits.ts";
import type { Page } from "../pages/page.ts";
import type { Changes } from "../pages/report.ts";
import { countOf, groupBy } from "../pages/text.ts";
import { type Edit, isFigure } from "./edits.ts";
import { wordDiff } from "./word-diff.ts";

export interface EditedPage {
  page: Page;
  edits: Edit[];
}

const MIN_PAGES = 3;

const keyOf = ({ before, after, steady = [before, after] }: Edit): string => steady.map(comparable).join("\n");

function describe(edits: Edit[]): Pick<Changes["changed"][number], "added" | "removed" | "diffs"> {
  const distinct = [...new Map(edits.map((edit) => [`${keyOf(edit)}\n${edit.label}`, edit])).values()];
  return {
    added: distinct.map(({ after }) => after).filter(Boolean),
    removed: distinct.map(({ before }) => before).filter(Boolean),
    diffs: distinct.map(wordDiff),
  };
}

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
      { before: edit.before, after: "" },
      { before: "", after: edit.after },
    ];
    return !repeats(edit) && halves.some(repeats) ? halves : [edit];
  };

  const changed: Changes["changed"] = [];
  const shared = new Map<string, { edit: Edit; pages: Set<number> }>();
  edited.forEach(({ page, edits }, at) => {
    const own: Edit[] = [];
    for (const edit of edits.flatMap(unpaired)) {
      if (!repeats(edit)) {
        own.push(edit);
        continue;
      }
      const entry = shared.get(keyOf(edit)) ?? { edit: { before: edit.before, after: edit.after }, pages: new Set() };
      entry.pages.add(at);
      shared.set(keyOf(edit), entry);
    }
    if (own.length > 0) changed.push({ url: page.url, title: page.title, ...describe(own) });
  });

  const siteWide = [...groupBy(shared.values(), ({ pages }) => [...pages].join()).values()].map((group) => ({
    ...describe(group.map(({ edit }) => edit)),
    pages: group[0].pages.size,
    examples: [...group[0].pages].slice(0, MAX_EXAMPLES).map((at) => edited[at].page.url),
  }));
  return { changed, siteWide: siteWide.sort((a, b) => b.pages - a.pages) };
}
