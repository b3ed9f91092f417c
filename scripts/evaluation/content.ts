import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { readPage } from "../../lib/watches/crawler/read-page.ts";
import { mainBlocks } from "../../lib/watches/pages/page.ts";
import { countOf, groupBy } from "../../lib/watches/pages/text.ts";
import { loadPages } from "../../test/watches/pages/labelled-pages.ts";

const words = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** F1 of two multisets of words. */
function f1(found: string, truth: string): number {
  const [ours, theirs] = [words(found), words(truth)];
  const wanted = countOf(theirs);
  let shared = 0;
  for (const [word, count] of countOf(ours)) shared += Math.min(count, wanted.get(word) ?? 0);
  return ours.length + theirs.length === 0 ? 1 : (2 * shared) / (ours.length + theirs.length);
}

function timed(extract: () => string): { text: string; ms: number } {
  const start = process.cpuUsage();
  const text = extract();
  const { user, system } = process.cpuUsage(start);
  return { text, ms: (user + system) / 1000 };
}

/** Main content against WCXB's labels, beside Readability on linkedom. Both start from bytes. */
export async function evaluate(dataFolder: string): Promise<void> {
  const pages = loadPages(dataFolder);
  const ours = pages.map(({ url, bytes }) =>
    timed(() => {
      const page = readPage({ url, bytes, contentType: "text/html; charset=utf-8" });
      return mainBlocks(page).join("\n");
    }),
  );
  const theirs = pages.map(({ bytes }) =>
    timed(() => new Readability(parseHTML(bytes.toString()).document).parse()?.textContent ?? ""),
  );

  const all = [...pages.keys()];
  const groups = [
    ["all", all] as const,
    ...groupBy(all, (at) => pages[at].half),
    ...groupBy(all, (at) => pages[at].type),
  ];
  const mean = (group: number[], measure: (at: number) => number) =>
    Number((group.reduce((sum, at) => sum + measure(at), 0) / group.length).toFixed(3));
  console.table(
    groups.map(([name, group]) => ({
      pages: `${name} (${group.length})`,
      "Compset F1": mean(group, (at) => f1(ours[at].text, pages[at].truth)),
      "Readability F1": mean(group, (at) => f1(theirs[at].text, pages[at].truth)),
    })),
  );
  const [ourMs, theirMs] = [ours, theirs].map((results) => mean(all, (at) => results[at].ms));
  console.log(`CPU ms a page: Compset ${ourMs}, Readability ${theirMs}; ratio ${(ourMs / theirMs).toFixed(3)}`);
}
