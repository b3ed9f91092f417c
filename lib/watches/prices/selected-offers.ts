/* Prices that the user points at with a selector, and the selectors by which they can do so. */
import { type Element, isTag } from "domhandler";
import { compileSelector } from "../pages/ignore.ts";
import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Block } from "../pages/outline.ts";
import type { PriceChoice } from "../pages/page.ts";
import { groupBy, tidy } from "../pages/text.ts";
import { type Amount, amountsIn } from "./amounts.ts";
import type { Layout } from "./layout.ts";
import { around, linesOf } from "./lines.ts";

const MAX_CHOICES = 8;
const PATH_LENGTH = 6;

/** A picked selector opens with this, and holds for the product pages of that site alone. */
const scopeOf = (url: string): string => `[site="${URL.parse(url)?.host}"] `;

/** The amounts in each element that a selector points at. Any number counts, whatever is said around it. */
export function selectedAmounts(layout: Layout, selectors: string[], url: string, isList: boolean): Amount[][] {
  if (selectors.length === 0) return [];
  const matches = compileSelector(selectors.map((each) => (isList ? each : each.replace(scopeOf(url), ""))).join(","));
  const verdicts = new Map<Element, Element | undefined>();
  const targetOf = (element: Element): Element | undefined => {
    if (!verdicts.has(element))
      verdicts.set(element, matches(element) ? element : around(element, 2).slice(1).map(targetOf)[0]);
    return verdicts.get(element);
  };
  const amounts = layout.blocks.flatMap((block, at) => {
    const parts = block.parts.filter(({ parent }) => around(parent, 1).some(targetOf));
    if (parts.length === 0) return [];
    // The selector may point at the number alone, whose sign and period stand beside it.
    const read = (shown: Block, needsSign: boolean) =>
      linesOf([shown], at).flatMap((line) => amountsIn(line, layout, needsSign));
    const signed = read(block, true).filter(({ element }) => targetOf(element));
    return signed.length > 0 ? signed : read({ ...block, parts }, false);
  });
  return [...groupBy(amounts.slice(0, 3 * MAX_OFFERS_PER_PAGE), ({ element }) => targetOf(element)).values()];
}

/** One step of a path. Classes and ids with digits are left out, since they tend to name the product and not the template. */
function stepTo(element: Element): string {
  const { name, attribs, parent } = element;
  const isSteady = (word = "") => /^[a-z][a-z_-]{1,40}$/i.test(word);
  const kind = name === "body" || name === "html" ? undefined : attribs.class?.split(/\s+/).find(isSteady);
  const siblings = parent?.children.filter(isTag).filter((other) => other.name === name) ?? [];
  const twins = siblings.filter((other) => !kind || other.attribs.class?.split(/\s+/).includes(kind));
  const mark = isSteady(attribs.id) ? `#${attribs.id}` : kind ? `.${kind}` : "";
  const tag = /^[a-z][a-z\d-]{0,20}$/.test(name) ? name : "*";
  const isAmbiguous = twins.length > 1 && !mark.startsWith("#");
  return tag + mark + (isAmbiguous ? `:nth-of-type(${siblings.indexOf(element) + 1})` : "");
}

/** The first few of `amounts` that a selector can tell apart. */
export function choicesAmong(amounts: Amount[], url: string): PriceChoice[] {
  const choices = amounts.slice(0, MAX_CHOICES).map(({ value, currency, line, element, start, end }) => {
    const selector = scopeOf(url) + around(element, PATH_LENGTH).map(stepTo).reverse().join(" > ");
    return { amount: value, currency, context: tidy(line.text.slice(Math.max(0, start - 50), end + 40)), selector };
  });
  return choices.filter(({ selector }, at) => choices.findIndex((other) => other.selector === selector) === at);
}
