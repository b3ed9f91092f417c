/* Turns labelled pages into the choices that each of the three models learns from. */
import { type Amount, findAmounts } from "../../../lib/watches/prices/amounts.ts";
import { Layout } from "../../../lib/watches/prices/layout.ts";
import { chancesOf, type Model } from "../../../lib/watches/prices/model.ts";
import { nameOptions } from "../../../lib/watches/prices/names.ts";
import { kindOptions, ownOptions, type Source } from "../../../lib/watches/prices/own-price.ts";
import { roleFeatures, roleOptions } from "../../../lib/watches/prices/roles.ts";
import { interpret, isArticle } from "../../../lib/watches/prices/visible-offers.ts";
import { BUY_BUTTON, SUGGESTIONS } from "../../../lib/watches/prices/vocabulary.ts";
import { type Choice, fit } from "./conditional-logit.ts";
import { inUnknownLanguage, madeUpPage } from "./made-up-pages.ts";
import { isLabelled, type ShopPage, sourceOf } from "./shop-pages.ts";

/** Pages with later seeds train nothing. */
export const MADE_UP_PAGES = 4_800;
const RIDGE = { role: 1, name: 1, own: 0.5, kind: 1 };
/** A made-up page counts for less than a real one, as does a real one that is altered, or robbed of its price. */
const IMPORTANCE = { madeUp: 0.15, altered: 0.5, robbed: 0.2 };

const placesOf = <Item>(items: Item[], test: (item: Item) => boolean): number[] =>
  items.flatMap((item, at) => (test(item) ? at : []));

function laidOut(source: Source) {
  const layout = new Layout(source.outline, source.url);
  layout.survey();
  return { source, layout, amounts: findAmounts(layout) };
}

/** A real product page as a listing: without its markup, its address, its buttons and the headings of its suggestions. */
function asListing({ outline }: Source): Source {
  const isTelling = (text: string) => text.length < 80 && (BUY_BUTTON.test(text) || SUGGESTIONS.test(text));
  const blocks = outline.blocks.map((block) => (isTelling(block.text) ? { ...block, text: "More" } : block));
  return { outline: { ...outline, blocks }, meta: new Map(), url: "https://shop.test/", marked: [] };
}

/** One page: the choice of its own price, and its kind. */
interface Lesson extends Choice {
  isList: boolean;
}

export interface Lessons {
  /** Roles and names, which only made-up pages have labels for. */
  model: Model;
  pages: Lesson[];
}

export function lessonsFrom(shopPages: ShopPage[], madeUpPages = MADE_UP_PAGES): Lessons {
  const pages = Array.from({ length: madeUpPages }, (_, seed) => madeUpPage(seed))
    .map((page) => ({ ...page, ...laidOut(sourceOf(page.url, Buffer.from(page.html))) }))
    .filter(({ amounts }) => amounts.length > 0);
  const madeUp = { site: "made up", importance: 1 };
  const roles = pages.flatMap(({ amounts, layout, source, truth }) =>
    roleFeatures(amounts, layout, isArticle(source)).map((features, at) => ({
      ...madeUp,
      options: roleOptions(features),
      right: [["price", "former", "other"].indexOf(truth.get(amounts[at].value)?.role ?? "other")],
    })),
  );
  const names = pages.flatMap(({ amounts, layout, truth }) => {
    const prices = amounts.filter(({ value }) => truth.get(value)?.role === "price");
    return nameOptions(prices, amounts, layout).map((options, at) => ({
      ...madeUp,
      options: options.map(({ features }) => features),
      right: placesOf(options, ({ text }) => text === truth.get(prices[at].value)?.name),
    }));
  });
  const model = { role: fit(roles, RIDGE.role), name: fit(names, RIDGE.name), own: {}, kind: {} };

  const lessons: Lesson[] = [];
  /** If no amount is its own price, `otherwise` says whether the page is a list. */
  const teach = (
    { source, layout, amounts }: ReturnType<typeof laidOut>,
    isOwn: (amount: Amount) => boolean,
    otherwise: string,
    site: string,
    importance: number,
  ) => {
    if (amounts.length === 0) return;
    const readings = interpret(amounts, layout, source, model);
    const own = placesOf(amounts, isOwn);
    const options = ownOptions(readings, layout, source);
    lessons.push({
      options,
      right: own.length > 0 ? own : [amounts.length],
      isList: otherwise === "list",
      site,
      importance,
    });
  };
  for (const [at, page] of pages.entries()) {
    const shown = at % 3 === 0 ? laidOut(sourceOf(page.url, Buffer.from(inUnknownLanguage(page.html)))) : page;
    teach(shown, ({ value }) => value === page.own, String(page.own), madeUp.site, IMPORTANCE.madeUp);
  }
  for (const { source, site, price } of shopPages) {
    const page = laidOut(source);
    const isOwn = ({ value }: Amount) => isLabelled(value, price);
    teach(page, isOwn, "unpriced", site, 1);
    // Each real page teaches again: without its markup, without its price either, and with only its tiles.
    const bare = { ...page, source: { ...source, marked: [] } };
    if (source.marked.length > 0 && page.amounts.some(isOwn)) teach(bare, isOwn, "", site, 1);
    if (price)
      teach(
        { ...bare, amounts: page.amounts.filter((amount) => !isOwn(amount)) },
        isOwn,
        "unpriced",
        site,
        IMPORTANCE.robbed,
      );
    const listing = laidOut(asListing(source));
    const tiles = interpret(listing.amounts, listing.layout, listing.source, model).filter(
      (each) => each.isTile && !isOwn(each),
    );
    if (listing.amounts.some(isOwn)) teach(listing, isOwn, "", site, IMPORTANCE.altered);
    if (tiles.length > 3) teach({ ...listing, amounts: tiles }, isOwn, "list", site, IMPORTANCE.altered);
  }
  return { model, pages: lessons };
}

/** The whole model, from the pages of the sites that `admits`. */
export function train({ model, pages }: Lessons, admits = (_site: string) => true): Model {
  const admitted = pages.filter(({ site }) => admits(site));
  const own = fit(admitted, RIDGE.own);
  const kinds = admitted.map((page) => ({
    ...page,
    options: kindOptions(page.options, chancesOf(page.options, own)),
    right: [Number(page.isList)],
  }));
  return { ...model, own, kind: fit(kinds, RIDGE.kind) };
}
