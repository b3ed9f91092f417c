/* The last two choices: which amount is the price of the one thing that a page sells, and whether it sells one. */
import { textContent } from "domutils";
import type { Outline } from "../pages/outline.ts";
import type { Offer } from "../pages/page.ts";
import { countOf, groupBy, likeness, wordsOf } from "../pages/text.ts";
import { holds, type Layout, labelOf } from "./layout.ts";
import { around } from "./lines.ts";
import { bucket, chancesOf, type Features, type Model } from "./model.ts";
import type { Reading } from "./names.ts";
import { PRICE_LIST } from "./vocabulary.ts";

export interface Source {
  outline: Outline;
  meta: Map<string, string>;
  url: string;
  marked: Offer[];
}

/** The chances from which an amount is the price, it overrules the markup, and a page without a price is no list. */
const SURE = { price: 0.6, overMarkup: 0.8, unpriced: 0.8 };
const STATED = /price\w{0,12}\\?["']?\s?[:=]\s?\\?["']?(\d+(?:\.\d+)?)/gi;
const PRODUCT_URL = /\/(?:products?|dp|p|itm|item)[/-]./;
/** The features of an amount's role that count here too. */
const INHERITED = /^(?:style|zone|just|before|after|above|head|words|layout|range|cut|follows|precedes|nought|period)/;

/** What says that a page sells one thing, or that it is a list. */
function pageFeatures(readings: Reading[], { headline, buttons, subject }: Layout, source: Source): Features {
  const prices = readings.filter(({ name, line }) => name?.text && line.block > headline);
  const row = new Set(prices.filter(({ field }) => field === prices[0].field).map(({ name }) => name?.text));
  return [
    `buttons ${bucket(buttons.length, 0, 2)}`,
    `marked ${bucket(new Set(source.marked.map(({ name, price }) => name ?? price)).size, 0, 1, 3)}`,
    `first row ${bucket(row.size, 0, 1, 2, 5)}`,
    buttons.some((at) => at > headline && at < (prices[0]?.line.block ?? Infinity)) && "button before any price",
    /^(?:og:)?product(?:\.item)?$/i.test(source.meta.get("og:type") ?? "") && "called a product",
    PRODUCT_URL.test(URL.parse(source.url)?.pathname ?? "") && "product's address",
    PRICE_LIST.test(subject ?? "") && "called a price list",
    headline < 0 && "no headline",
  ];
}

/** The features of each amount as the page's own price, and then those of there being none. */
export function ownOptions(readings: Reading[], layout: Layout, source: Source): Features[] {
  const { headline, buttons } = layout;
  // Markup that the page does not bear out has no say in what a visitor sees.
  const values = new Set(readings.map(({ value }) => value));
  const marked = source.marked.flatMap(({ price }) => (price && values.has(price) ? price : []));
  const code = source.outline.scripts.filter(({ attribs }) => !attribs.type?.includes("ld+")).map(textContent);
  const stated = new Set([...code.join().matchAll(STATED)].map(([, digits]) => Number(digits)));
  const likely = readings.filter(({ chance }) => chance > 0.3);
  const repeats = countOf(likely.map(({ value }) => value));
  const rowOf = ({ field, element }: Reading) => `${field} ${element.attribs.class}`;
  const rows = countOf(new Map(likely.map((each) => [`${rowOf(each)} ${each.name?.text}`, rowOf(each)])).values());
  const scopes = layout.regionsAround(headline).filter((box) => likely.some(({ line }) => holds(box, line.block)));
  const order = [...new Set(likely.filter(({ line }) => line.block >= headline).map(({ value }) => value))];
  const subject = wordsOf(layout.subject ?? "");

  const amounts = readings.map((reading): Features => {
    const { value, line, name } = reading;
    const labels = around(reading.element, 3).map(labelOf).join(" ");
    const classes = new Set(labels.match(/[A-Za-z][a-z]{2,}|\b[bh]\d?\b/g)?.map((word) => word.toLowerCase()));
    const scope = scopes.findIndex((region) => holds(region, line.block));
    return [
      ...reading.features.filter((feature) => feature && INHERITED.test(feature)),
      ...[...classes].map((word) => `class ${word}`),
      `chance ${bucket(reading.chance, 0.02, 0.1, 0.5, 0.9)}`,
      reading.isFormer && "former",
      reading.isRevealed && "revealed",
      reading.isTile && "tile",
      reading.form !== "signed" && "unsigned",
      `from headline ${headline < 0 ? "none" : bucket(line.block - headline, -20, -4, -1, 4, 12, 30, 80)}`,
      `scope ${bucket(scope, -1, 0, 1)}`,
      line.block >= headline && `order ${bucket(order.indexOf(value), -1, 0, 1, 3)}`,
      `to button ${bucket((buttons.find((at) => at >= line.block) ?? Infinity) - line.block, 3, 10, 30)}`,
      `row of ${bucket(rows.get(rowOf(reading)) ?? 1, 1, 2, 4)}`,
      `repeats ${bucket(repeats.get(value) ?? 1, 1, 2)}`,
      `named ${name?.text ? bucket(likeness(wordsOf(name.text), subject), 0.2, 0.7) : "nothing"}`,
      name?.text && name.block === line.block && line.block !== headline && "named in its line",
      (stated.has(value) || stated.has(Math.round(value * 100))) && "in a script",
      marked.length > 0 && `place in markup ${bucket(marked.indexOf(value), -1, 0)}`,
    ];
  });
  return [...amounts, pageFeatures(readings, layout, source)];
}

/** The options are that a page sells one thing, and that it is a list. `options` and `chances` are of `ownOptions`. */
export function kindOptions(options: Features[], chances: number[]): Features[] {
  const best = options[chances.indexOf(Math.max(...chances.slice(0, -1)))];
  const none = `no own price ${bucket(chances[chances.length - 1], 0.1, 0.3, 0.5, 0.7, 0.9)}`;
  const ofBest = best.filter((feature) => feature && /^(?:row of|tile|scope|named)/.test(feature));
  return [[...options[options.length - 1], ...ofBest, none], []];
}

/** Whether a page is a list and, if not, its price where that is sure. `ranked` has each value once, the likeliest first. */
export function ownPrice(readings: Reading[], layout: Layout, source: Source, model: Model) {
  const options = ownOptions(readings, layout, source);
  const chances = chancesOf(options, model.own);
  const [sellsOne] = chancesOf(kindOptions(options, chances), model.kind);
  const priced = 1 - chances[readings.length];
  const places = [...readings.keys()].sort((a, b) => chances[b] - chances[a]);
  const values = [...groupBy(places, (at) => readings[at].value).values()]
    .map((same) => ({ reading: readings[same[0]], chance: same.reduce((sum, at) => sum + chances[at], 0) }))
    .sort((a, b) => b.chance - a.chance);
  const [{ reading, chance }] = values;
  const marked = source.marked.flatMap(({ price }) => price || []);
  const least = marked.length > 0 && !marked.includes(reading.value) ? SURE.overMarkup : SURE.price;
  // A plain price that no other amount rivals needs less support from its place on the page.
  const isUnrivalled =
    marked.length === 0 && reading.chance > 0.8 && !reading.isTile && chance > Math.max(0.1, 0.75 * priced);
  // Two amounts side by side and written alike are a toss-up, unless a percentage or the markup tells them apart.
  const said = reading.features.join();
  const isTossUp =
    /1 true \w+,\w+ twin true 0/.test(said) && !said.includes("cut to") && !marked.includes(reading.value);
  const isHeadlined = readings.some(({ name, line }) => line === reading.line && name?.block === layout.headline);
  const isSure = !isTossUp && (isUnrivalled || chance / Math.max(priced, sellsOne) >= least);
  const unpriced = readings.some(({ name }) => name?.text && name.block !== layout.headline)
    ? SURE.unpriced
    : 1 - SURE.unpriced;
  return {
    isList: sellsOne < (priced > 0.5 ? 0.5 : unpriced) && !(isTossUp && isHeadlined),
    price: isSure ? reading : undefined,
    ranked: values.map((value) => value.reading),
  };
}
