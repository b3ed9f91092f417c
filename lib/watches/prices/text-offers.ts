import type { Element } from "domhandler";
import { textContent } from "domutils";
import { shorten } from "../../core/wording.ts";
import type { Outline } from "../pages/outline.ts";
import type { Offer } from "../pages/page.ts";
import { groupBy } from "../pages/text.ts";
import { placesOf } from "./currencies.ts";
import { mayBeName } from "./labels.ts";
import { Layout } from "./layout.ts";
import { type NamedTag, type PriceTag, priceBlocks, priceTags } from "./price-tags.ts";
import { productPrices } from "./product-price.ts";

export interface ShownOffers {
  offers: Offer[];
  /** The page sells one thing, whose price is the first offer. */
  isProductPage: boolean;
}

const MAX_NAME = 200;
/* An offer is known by its name, so what moves by itself cannot be part of that. */
const TIME = /\d:\d\d/;
const QUESTION = /\?$/;
const TALLY = /[ ,·–-]*\(?(?:only )?\d[\d,.]* (?:reviews?|ratings?|left|sold|in stock)\)?/gi;

const POST_URL = /[^/]\/(?:blogs?|news|articles?|forums?|threads?)\/[^/?]/;
const POST_TYPE = /"@type" ?: ?"(?:BlogPosting|NewsArticle|DiscussionForumPosting)"/;
/** A home page, a product, or a page under one or two words. */
const SELLING_URL =
  /^https?:\/\/[^/]+\/(?:\w\w\/)?(?:\w+(?:-\w+)?\/?)?(?:$|\?)|\/(?:products?|shop|pricing|prices|plans|rooms|menu)\//;

/** One plan's price for a month and for a year. */
function isOtherTerm(first?: PriceTag, second?: PriceTag): boolean {
  if (!first || !second || first.label || second.start > first.end + 1) return false;
  return (second.period !== undefined && first.period !== second.period) || first.isYearly !== second.isYearly;
}

export function nameTags(tags: PriceTag[], { blocks }: Outline, layout: Layout): NamedTag[] {
  let shared: number | undefined;
  return tags.map((tag, at) => {
    const [last, next] = [tags[at - 1], tags[at + 1]];
    // The price may end the line that says what is in a dish, under its name.
    const above = (last?.end ?? 0) < tag.start && next?.start !== tag.end ? blocks[tag.start - 1].text : "";
    if (/^\p{Ll}+(?!\p{L})/u.test(tag.label) && /^\p{Lu}.{1,50}[^.:!?]$/u.test(above) && mayBeName(above))
      return { ...tag, nameBlock: tag.start - 1, name: above };
    if (tag.label) return { ...tag, name: tag.label };
    const free = { start: Math.min(last?.end ?? 0, tag.start), end: Math.max(next?.start ?? blocks.length, tag.end) };
    const isSamePlan = isOtherTerm(last, tag);
    shared =
      isSamePlan && layout.headingAbove(tag.start) < last.start
        ? shared
        : layout.nameFor(tag.element, tag, free, Boolean(next?.label) || isOtherTerm(tag, next));
    return { ...tag, nameBlock: shared, name: blocks[shared ?? -1]?.text ?? "" };
  });
}

/** Names that recur are told apart by how they are billed, or by their section. Prices that still share a name are left as text. */
function distinct(tags: NamedTag[], { blocks }: Outline, layout: Layout): NamedTag[] {
  const byName = (all: NamedTag[]) => [
    ...groupBy(all, ({ name, period, currency }) => `${name}\n${period}\n${currency}`).values(),
  ];
  const agree = (same: NamedTag[]) => same.every(({ price }) => price === same[0].price);
  const withHeading = (tag: NamedTag): NamedTag => {
    const heading = blocks[layout.sectionOf(tag.nameBlock ?? tag.start)];
    return heading ? { ...tag, name: `${heading.text}, ${tag.name}` } : tag;
  };
  const withBilling = (tag: NamedTag, _: number, same: NamedTag[]): NamedTag =>
    tag.isYearly && same.some(({ isYearly }) => !isYearly) ? { ...tag, name: `${tag.name}, billed yearly` } : tag;
  const told = [withBilling, withHeading].reduce(
    (all, tell) => byName(all).flatMap((same) => (agree(same) ? same[0] : same.map(tell))),
    tags,
  );
  return byName(told)
    .flatMap((same) => (agree(same) ? same[0] : []))
    .sort((a, b) => a.start - b.start);
}

/** The line does not say what its sizes are called, so they are numbered. */
const bySize = (tag: NamedTag): NamedTag[] =>
  tag.larger
    ? [tag.price, ...tag.larger].map((price, at) => ({
        ...tag,
        price,
        was: undefined,
        name: `${tag.name}, size ${at + 1}`,
      }))
    : [tag];

export function offerOfTag({ name, price, was, currency, period }: NamedTag, source: Offer["source"]): Offer {
  return {
    name: shorten(name.replace(TALLY, "") || name, MAX_NAME),
    price,
    currency,
    period,
    was: Number(was) > Number(price) ? was : undefined,
    source,
  };
}

/** The prices in an article or a forum are mostly other people's, and of their day. */
function isArticle({ scripts }: Outline, meta: Map<string, string>, url: string): boolean {
  const isPost = (script: Element) => /ld\+json/.test(script.attribs.type ?? "") && POST_TYPE.test(textContent(script));
  // Some sites mark every page as an article, their price list too.
  return POST_URL.test(url) || ((meta.has("article:published_time") || scripts.some(isPost)) && !SELLING_URL.test(url));
}

/** The offers in a page's visible text. What cannot be named, or might not be a price, is left out. */
export function readTextOffers(outline: Outline, meta: Map<string, string>, url: string): ShownOffers {
  const found = isArticle(outline, meta, url) ? [] : priceBlocks(outline, url);
  if (found.length === 0) return { offers: [], isProductPage: false };

  const layout = new Layout(outline);
  const all = priceTags(outline.blocks, found, layout, placesOf(url, outline.language));
  const tags = nameTags(all, outline, layout).filter(({ price }) => price !== undefined);
  const own = productPrices(tags, outline, layout);
  // A free plan stands beside paid ones. A lone nought is an empty cart.
  const isNought = (tag: NamedTag) =>
    tag.price === 0 &&
    !own &&
    !tags.slice(0, 50).some((paid) => paid.price !== 0 && layout.areBoxedAlike(tag.element, paid.element));
  const sure = (own ?? tags).filter(
    (tag) => tag.name && !tag.isDoubtful && !TIME.test(tag.name) && !QUESTION.test(tag.name) && !isNought(tag),
  );
  const offers = distinct(sure, outline, layout)
    .flatMap(bySize)
    .map((tag) => offerOfTag(tag, "text"));
  return { offers, isProductPage: own !== undefined };
}
