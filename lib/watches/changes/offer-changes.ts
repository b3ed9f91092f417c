import { readAmount } from "../pages/amounts.ts";
import type { CrawledPage, LapsedOffer } from "../pages/crawl.ts";
import { isPriceRule, type Offer, type Page, sameReading, sameSource } from "../pages/page.ts";
import type { Changes } from "../pages/report.ts";
import { groupBy } from "../pages/text.ts";
import type { Edit } from "./edits.ts";
import { numbersIn } from "./figures.ts";
import { agree, asReadToday, matchOffers, matchRenamed } from "./offer-matching.ts";
import type { PageVersions } from "./page-outcomes.ts";

type OfferNews = Required<Pick<Changes, "prices" | "newOffers" | "withdrawnOffers" | "availability" | "disagreements">>;
type Remembered = Pick<CrawledPage, "offers" | "lapsed" | "isReplaced">;
type Former = Offer & Partial<LapsedOffer>;

const MOST_LAPSED = 100;
const MOST_DISAGREEMENTS = 100;

/** The words of a price's line, less those that only say which price holds. */
const gistOf = (text: string): string =>
  (text.match(/\p{L}+/gu) ?? [])
    .filter((word) => !/^(?:regular|original|current|sale|price|was|is|now)$/i.test(word))
    .join();

const nameOf = ({ sku, name }: Offer): string | undefined => (sku ?? name)?.toLowerCase();
const listed = ({ url }: Page, { sku, name, price, currency, period, was }: Offer) => ({
  url,
  sku,
  name,
  price,
  currency,
  period,
  was,
});

/** Whether the same offers would have been read from both, had they been there. */
function readAlike(former: Page, page: Page): boolean {
  const isSteady = [former, page].every(({ condition, rotatesOffers }) => condition === "ok" && !rotatesOffers);
  // A price selector changes nothing on a page where it finds none.
  const isSelected = [...former.offers, ...page.offers].some(({ source }) => source === "selector");
  const rulesOf = ({ rules }: Page) => rules.filter((rule) => isSelected || !isPriceRule(rule)).join();
  return isSteady && sameReading(former, page) && rulesOf(former) === rulesOf(page);
}

/** Tells whether a page's text has an offer's name, and its amount. */
function textOf({ blocks }: Page): Record<"names" | "has", (offer: Offer) => boolean> {
  const text = blocks.join("\n");
  const inWords = (said: string) => ` ${said.match(/[\p{L}\d]+/gu)?.join(" ")} `;
  let words: string | undefined;
  let amounts: Set<number | undefined> | undefined;
  return {
    names({ name }) {
      words ??= inWords(text);
      return !name || words.includes(inWords(name));
    },
    has({ price, currency }) {
      amounts ??= new Set(numbersIn(text).map((number) => readAmount(number, currency)));
      return amounts.has(price);
    },
  };
}

/** Compares the offers of a site's pages, and keeps what the baseline must remember of each. */
export class OfferChanges {
  readonly remembered = new Map<Page, Remembered>();
  readonly #news: OfferNews = { prices: [], newOffers: [], withdrawnOffers: [], availability: [], disagreements: [] };
  readonly #pages = new Map<string, Page>();
  readonly #texts = new Map<Page, ReturnType<typeof textOf>>();
  readonly #site: Record<"before" | "after", Page[]>;
  readonly #names: Record<"before" | "after", Set<string | undefined>>;

  /** `before` and `after` are all pages of the site: an offer that another of them has is neither new nor gone. */
  constructor(before: Page[], after: Page[]) {
    const namesOn = (pages: Page[]) =>
      new Set(pages.flatMap(({ offers }) => offers.flatMap((offer) => nameOf(offer) ?? [])));
    this.#names = { before: namesOn(before), after: namesOn(after) };
    this.#site = { before, after };
    for (const page of [...before, ...after]) this.#pages.set(page.url, page);
  }

  /** An offer is matched on its own page first, then among its listing's other pages, and then anywhere on the site. */
  compare(versions: PageVersions[][]): void {
    const listings = versions.map((listing) => listing.map((each) => this.#ifLinked(each)));
    const offersOf = ({ former }: PageVersions): Former[] => [...(former?.offers ?? []), ...(former?.lapsed ?? [])];
    const [formers, taken] = [new Map<Offer, Former>(), new Set<Former>()];
    const strays = (pages: PageVersions[]): [Former[], Offer[]] => [
      pages.flatMap(offersOf).filter((former) => !taken.has(former)),
      pages.flatMap(({ page }) => page?.offers ?? []).filter((offer) => !formers.has(offer)),
    ];
    const match = (before: Former[], after: Offer[]) => {
      for (const [offer, former] of matchOffers(before, after)) {
        formers.set(offer, former);
        taken.add(former);
      }
    };
    const compared = new Set(versions.flat().flatMap(({ former, page }) => [former, page]));
    // A page that is no longer linked, or is reached for the first time, has no news. Offers can still move by way of it.
    const [olds, news] = [new Set(this.#site.before), new Set(this.#site.after)];
    const others = [
      ...this.#site.before.flatMap((former): PageVersions[] => (news.has(former) ? [] : [{ former }])),
      ...this.#site.after.flatMap((page): PageVersions[] => (olds.has(page) ? [] : [{ page }])),
    ].filter(({ former, page }) => !compared.has(former ?? page));
    const all = [...listings.flat(), ...others];
    for (const versions of all) match(...strays([versions]));
    for (const listing of listings) if (listing.length > 1) match(...strays(listing));
    // "Soup" on two menus may be two dishes, so across pages a name counts only if one offer lost it and one gained it.
    const [lost, found] = strays(all).map((offers) =>
      [...groupBy(offers, (offer) => `${nameOf(offer)} ${offer.period}`).values()].filter(({ length }) => length === 1),
    );
    match(lost.flat(), found.flat());
    for (const { former, page } of all) if (former && page) matchRenamed(former.offers, page.offers, formers, taken);

    const homes = new Map(
      all.flatMap((versions) => offersOf(versions).map((offer) => [offer, versions.former as Page])),
    );
    for (const { page } of others)
      if (page) this.remembered.set(page, { offers: this.#follow({ page }, page, formers, homes, false) });
    for (const versions of listings.flat()) {
      const { page } = versions;
      const lapsed = this.#lapse(versions, strays([versions])[0]);
      if (page) this.remembered.set(page, { offers: this.#follow(versions, page, formers, homes), lapsed });
    }
  }

  /** A PDF that is still served, but has lost its last link, has been replaced. Its offers go as if it had gone. */
  #ifLinked({ former, page }: PageVersions): PageVersions {
    if (page?.format !== "pdf" || !former) return { former, page };
    const isLinked = (pages: Page[]) => pages.some(({ links }) => links.includes(page.url));
    if (isLinked(this.#site.after) || !(former.isReplaced || isLinked(this.#site.before))) return { former, page };
    this.remembered.set(page, { offers: [], isReplaced: true });
    return { former };
  }

  #textOf(page: Page): ReturnType<typeof textOf> {
    if (!this.#texts.has(page)) this.#texts.set(page, textOf(page));
    return this.#texts.get(page) as ReturnType<typeof textOf>;
  }

  #lapse({ former, page }: PageVersions, lost: Former[]): LapsedOffer[] | undefined {
    if (!former || lost.length === 0) return undefined;
    const text = page && this.#textOf(page);
    // What is still named is now on quote, or unreadable. Markup is often about what a page is named for, so its amount must show.
    const shows = (offer: Offer) => text?.names(offer) && (offer.source !== undefined || text.has(offer));
    const lapsed = lost.map((offer) => {
      const withdrawn = offer.withdrawn || ((page ?? former).condition === "ok" && !shows(offer));
      // What only an older reader took for an offer is no news when it goes.
      const isReadAnew = (page && page.reader !== former.reader) || (offer.withdrawn === false && offer.isReadAnew);
      const isNews = withdrawn && !offer.withdrawn && !isReadAnew && (!page || readAlike(former, page));
      if (isNews && !this.#names.after.has(nameOf(offer)))
        this.#news.withdrawnOffers.push(listed(page ?? former, offer));
      return { ...offer, withdrawn, isReadAnew: isReadAnew || undefined };
    });
    return lapsed.slice(0, MOST_LAPSED);
  }

  #follow(
    { former: earlier }: PageVersions,
    page: Page,
    formers: Map<Offer, Former>,
    homes: Map<Offer, Page>,
    isCompared = true,
  ): Offer[] {
    const showed = (offer: Offer) => earlier && this.#textOf(earlier).names(offer) && this.#textOf(earlier).has(offer);
    const mayBeNew = earlier ? readAlike(earlier, page) : isCompared && !page.rotatesOffers;
    return page.offers.map((offer) => {
      const former = formers.get(offer);
      const isBack = former?.withdrawn && former.price === offer.price;
      if ((!former || isBack) && mayBeNew && !this.#names.before.has(nameOf(offer)) && !showed(offer)) {
        this.#news.newOffers.push(listed(page, offer));
      }
      const { price, markedPrice } = offer;
      if (price !== undefined && markedPrice !== undefined && markedPrice !== former?.markedPrice && mayBeNew)
        this.#news.disagreements.push({ ...listed(page, offer), price, markedPrice });
      return former ? this.#move(former, offer, page, homes.get(former) as Page) : offer;
    });
  }

  #move(former: Offer, offer: Offer, page: Page, earlier: Page): Offer {
    const { sku, name, currency, period, was, availability = former.availability } = offer;
    const { url } = page;
    // Shops drop the price of what is sold out, or write 0.
    const isUnpriced = offer.price === undefined || (offer.price === 0 && /Out|Discontinued/.test(availability ?? ""));
    const to = isUnpriced ? former.price : offer.price;
    const priceRules = ({ rules }: Page) => rules.filter(isPriceRule).join();
    const isPickedAnew = priceRules(earlier) !== priceRules(page) && [former.source, offer.source].includes("selector");
    const isUpgrade = earlier.reader !== page.reader;
    // A newer reader may take another amount of an unchanged page for the price.
    const isReadOtherwise = isUpgrade && (former.source !== offer.source || this.#textOf(earlier).has(offer));
    const isComparable = sameSource(earlier, page) && !isPickedAnew && !isReadOtherwise;
    if (isComparable && !isUnpriced && former.price !== undefined && to !== undefined) {
      const from = isUpgrade ? asReadToday(former.price, to) : former.price;
      const isSameUnit = isUpgrade || (agree(former.currency, currency) && agree(former.period, period));
      const fromUnit = isSameUnit ? undefined : { currency: former.currency, period: former.period };
      if (from !== to || fromUnit)
        this.#news.prices.push({ url, sku, name, from, to, currency, period, fromUnit, was });
    }
    if (
      !(isUpgrade && former.name !== name) &&
      former.availability &&
      availability &&
      availability !== former.availability
    ) {
      this.#news.availability.push({ url, sku, name, from: former.availability, to: availability });
    }
    const key = {
      url: earlier.url,
      sku: former.sku,
      name: former.name,
      currency: former.currency,
      period: former.period,
    };
    const isKnownAlike = JSON.stringify(key) === JSON.stringify({ url, sku, name, currency, period });
    // Each currency and period has a history of its own.
    const continues = isUpgrade || (agree(former.currency, currency) && agree(former.period, period));
    const isReadAnew = (!isComparable && to !== former.price) || undefined;
    return { ...offer, price: to, availability, isReadAnew, formerly: continues && !isKnownAlike ? key : undefined };
  }

  /** A page's edits, less those that say no more than do the price changes on it, or on the pages that it links to. */
  withoutEchoes(): (page: Page, edits: Edit[]) => Edit[] {
    const byPage = groupBy(this.#news.prices, ({ url }) => url);
    return (page, edits) => {
      const own = byPage.get(page.url) ?? [];
      const isNamed = ({ name }: { name?: string }) => name && page.blocks.some((block) => block.includes(name));
      const moves = [...own, ...page.links.flatMap((url) => byPage.get(url) ?? []).filter(isNamed)];
      if (moves.length === 0) return edits;
      const told = new Set(moves.map(({ from, to }) => `${from} ${to}`));
      const amountsIn = (text: string) => numbersIn(text).map((number) => readAmount(number, moves[0].currency));
      const wording = (text: string) => text.replace(/\d+(?:[.,]\d+)*/g, "0");
      return edits.filter(({ before, after }) => {
        const [olds, news] = [amountsIn(before), amountsIn(after)];
        // A sale that begins or ends shows one price more or fewer.
        const isSale = ({ from, to }: (typeof moves)[number]) =>
          olds.includes(from) && news.includes(to) && [...olds, ...news].every((each) => each === from || each === to);
        if (wording(before) !== wording(after)) return !(moves.some(isSale) && gistOf(before) === gistOf(after));
        return olds.some((amount, at) => amount !== news[at] && !told.has(`${amount} ${news[at]}`));
      });
    };
  }

  /** Whether two pages show one price list: they share several offers, and agree on all of those. */
  #listAlike(first: string, second: string): boolean {
    const [ours, theirs] = [first, second].map((url) => this.#pages.get(url)?.offers ?? []);
    const keyOf = (offer: Offer) => `${nameOf(offer)} ${offer.currency} ${offer.period}`;
    const prices = new Map(theirs.map((offer) => [keyOf(offer), offer.price]));
    const shared = ours.filter((offer) => prices.has(keyOf(offer)));
    return shared.length > 1 && shared.every((offer) => prices.get(keyOf(offer)) === offer.price);
  }

  /** What a product's own page says is not said again for each list that links to it, nor for each copy of a list. */
  #once<Entry extends { url: string; sku?: string; name?: string }>(
    entries: Entry[],
    figures: (entry: Entry) => unknown[],
  ): Entry[] {
    const keyOf = (entry: Entry) => JSON.stringify([entry.name ?? entry.sku ?? entry.url, figures(entry)]);
    const alike = groupBy(entries, keyOf);
    const offersAt = (url: string) => this.#pages.get(url)?.offers.length ?? 0;
    return entries.filter((entry) => {
      const links = this.#pages.get(entry.url)?.links;
      const others = (alike.get(keyOf(entry)) as Entry[]).slice(0, 20);
      const isOwnPage = (url: string) => offersAt(url) < offersAt(entry.url) && links?.includes(url);
      // Of copies, the one with the fewest offers speaks, and then the last by URL, which is not the home page.
      const isCopy = (url: string) =>
        (offersAt(entry.url) - offersAt(url) || Number(url > entry.url)) > 0 && this.#listAlike(url, entry.url);
      return !others.some(({ url }) => isOwnPage(url) || isCopy(url));
    });
  }

  news(): Partial<Changes> {
    const { prices, newOffers, withdrawnOffers, availability, disagreements } = this.#news;
    const size = ({ from, to, fromUnit }: Changes["prices"][number]) =>
      fromUnit ? 0 : Math.abs(to - from) / (from || to);
    return {
      prices: this.#once(prices, ({ from, to }) => [from, to]).sort((a, b) => size(b) - size(a)),
      newOffers: this.#once(newOffers, ({ price }) => [price]),
      withdrawnOffers: this.#once(withdrawnOffers, ({ price }) => [price]),
      availability: this.#once(availability, ({ to }) => [to]),
      ...(disagreements.length > 0 && { disagreements: disagreements.slice(0, MOST_DISAGREEMENTS) }),
    };
  }
}
