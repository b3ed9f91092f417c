import type { Element, Text } from "domhandler";
import { compileSelector } from "../pages/ignore.ts";
import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Outline } from "../pages/outline.ts";
import type { Offer } from "../pages/page.ts";
import { placesOf } from "./currencies.ts";
import { Layout } from "./layout.ts";
import { closest, lineOf } from "./lines.ts";
import { mentionsIn } from "./mentions.ts";
import type { PriceTag } from "./price-tags.ts";
import { tableHeads } from "./tables.ts";
import { nameTags, offerOfTag } from "./text-offers.ts";

/** The visible text of each element that a selector points at, and the blocks that it lies in. */
function pointedAt({ blocks }: Outline, selectors: string[]): Map<Element, { parts: Text[]; blocks: number[] }> {
  const matches = compileSelector(selectors.join(","));
  const verdicts = new Map<Element, boolean>();
  const isPointedAt = (element: Element): boolean => {
    if (!verdicts.has(element)) verdicts.set(element, matches(element));
    return verdicts.get(element) as boolean;
  };
  const found = new Map<Element, { parts: Text[]; blocks: number[] }>();
  for (const [at, { parts }] of blocks.entries()) {
    for (const part of parts) {
      const element = closest(part, isPointedAt);
      if (!element) continue;
      const entry = found.get(element) ?? { parts: [], blocks: [] };
      found.set(element, entry);
      entry.parts.push(part);
      if (entry.blocks.at(-1) !== at) entry.blocks.push(at);
    }
  }
  return found;
}

/** One offer for each element that the user points at and that holds a number, whatever is said around it. */
export function readSelectedOffers(outline: Outline, url: string, selectors: string[]): Offer[] {
  if (selectors.length === 0) return [];
  const places = placesOf(url, outline.language);
  const tags = [...pointedAt(outline, selectors)]
    .slice(0, MAX_OFFERS_PER_PAGE)
    .flatMap(([element, { parts, blocks }]): PriceTag[] => {
      const shown = blocks.map((at) => outline.blocks[at].text).join(" ");
      const line = lineOf(parts, blocks[0], shown);
      const mentions = mentionsIn(line.text.slice(0, 1_000), places, false);
      const own = mentions.find(({ kind }) => kind === "price") ?? mentions.find(({ kind }) => kind === "other");
      if (!own) return [];
      // The selector may point at the number alone.
      const inLine = mentionsIn(shown.slice(0, 1_000), places).find(({ amount }) => amount === own.amount);
      const heads = line.cell && tableHeads(line.cell);
      return [
        {
          start: blocks[0],
          end: blocks[0] + blocks.length,
          element,
          price: own.amount,
          was: mentions.find(({ kind }) => kind === "former")?.amount,
          currency: own.currency ?? inLine?.currency,
          period: own.period ?? inLine?.period,
          label: heads?.row ?? "",
        },
      ];
    });
  const layout = new Layout(outline);
  const subject = outline.blocks[layout.headlines[0]]?.text ?? outline.title;
  return nameTags(tags, outline, layout).map((tag) => offerOfTag({ ...tag, name: tag.name || subject }, "selector"));
}
