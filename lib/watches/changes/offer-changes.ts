import { readAmount } from "../pages/amounts.ts";
import type { CrawledPage, LapsedOffer } from "../pages/crawl.ts";
import { isPriceRule, type Offer, type Page, sameReading } from "../pages/page.ts";
import type { Changes } from "../pages/report.ts";
import { groupBy } from "../pages/text.ts";
import type { Edit } from "./edits.ts";
import { numbersIn } from "./figures.ts";
import { agree, asReadToday, matchOffers } from "./offer-matching.ts";
import type { PageVersions } from "./page-outcomes.ts";

type OfferNews = Pick<Changes, "prices" | "newOffers" | "withdrawnOffers" | "availability">;
type Remembered = Pick<CrawledPage, "offers" | "lapsed">;
type Former = Offer & Partial<LapsedOffer>;

const MOST_LAPSED = 100;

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
  return isSteady && sameReading(former, page) && former.rules.join() === page.rules.join();
}

/** Tells whether a page's text has an offer's name, and with `priced` its amount too. */
function textOf(page?: Page): (offer: Offer, priced: boolean) => boolean {
  let text: string | undefined;
  let amounts: Set<number | undefined> | undefined;
  return ({ name = "", price, currency }, priced) => {
    text ??= page?.blocks.join("\n") ?? "";
    amounts ??= new Set(numbersIn(text).map((number) => readAmount(number, currency)));
    return page !== undefined && text.includes(name) && ((!priced && name !== "") || amounts.has(price));
  };
}

/** Compares the offers of a site's pages, and keeps what the baseline must remember of each. */
export class OfferChanges {
  readonly remembered = new Map<Page, Remembered>();
  readonly #news: OfferNews = { prices: [], newOffers: [], withdrawnOffers: [], availability: [] };
  readonly #pages = new Map<string, Page>();
  readonly #names: Record<"before" | "after", Set<string | undefined>>;

  /** `before` and `after` are all pages of the site: an offer that another of them has is neither new nor gone. */
  constructor(before: Page[], after: Page[]) {
    const namesOn = (pages: Page[]) =>
      new Set(pages.flatMap(({ offers }) => offers.flatMap((offer) => nameOf(offer) ?? [])));
    this.#names = { before: namesOn(before), after: namesOn(after) };
    for (const page of [...before, ...after]) this.#pages.set(page.url, page);
  }

  /** An offer is matched on its own page first, and then among the listing's other pages. */
  compare(listing: PageVersions[]): void {
    const offersOf = ({ former }: PageVersions): Former[] => [...(former?.offers ?? []), ...(former?.lapsed ?? [])];
    const formers = new Map<Offer, Former>();
    for (const versions of listing) {
      const [before, after] = [offersOf(versions), versions.page?.offers ?? []];
      const matches = matchOffers(before, after);
      // A page's only product is still itself when it is renamed, or gains a SKU.
      const isOnly = before.length === 1 && after.length === 1 && agree(before[0].sku, after[0].sku);
      if (isOnly && listing.length === 1 && !after[0].source) matches.set(after[0], before[0]);
      for (const [offer, former] of matches) formers.set(offer, former);
    }
    const taken = new Set(formers.values());
    const strays = matchOffers(
      listing.flatMap(offersOf).filter((former) => !taken.has(former)),
      listing.flatMap(({ page }) => page?.offers ?? []).filter((offer) => !formers.has(offer)),
    );
    for (const [offer, former] of strays) {
      formers.set(offer, former);
      taken.add(former);
    }

    for (const versions of listing) {
      const lapsed = this.#lapse(
        versions,
        offersOf(versions).filter((former) => !taken.has(former)),
      );
      if (versions.page)
        this.remembered.set(versions.page, { offers: this.#follow(versions, versions.page, formers), lapsed });
    }
  }

  #lapse({ former, page }: PageVersions, lost: Former[]): LapsedOffer[] | undefined {
    if (!former || lost.length === 0) return undefined;
    const shows = textOf(page);
    const lapsed = lost.map((offer) => {
      const withdrawn = offer.withdrawn || ((page ?? former).condition === "ok" && !shows(offer, !offer.source));
      const isNews = withdrawn && !offer.withdrawn && (!page || readAlike(former, page));
      if (isNews && !this.#names.after.has(nameOf(offer)))
        this.#news.withdrawnOffers.push(listed(page ?? former, offer));
      return { ...offer, withdrawn };
    });
    return lapsed.slice(0, MOST_LAPSED);
  }

  #follow({ former: earlier }: PageVersions, page: Page, formers: Map<Offer, Former>): Offer[] {
    const showed = textOf(earlier);
    const mayBeNew = earlier ? readAlike(earlier, page) : !page.rotatesOffers;
    return page.offers.map((offer) => {
      const former = formers.get(offer);
      const isBack = former?.withdrawn && former.price === offer.price;
      if ((!former || isBack) && mayBeNew && !this.#names.before.has(nameOf(offer)) && !showed(offer, true)) {
        this.#news.newOffers.push(listed(page, offer));
      }
      return former ? this.#move(former, offer, page, earlier ?? page) : offer;
    });
  }

  #move(former: Offer, offer: Offer, page: Page, earlier: Page): Offer {
    const { sku, name, currency, period, was, availability = former.availability } = offer;
    const { url } = page;
    // Shops drop the price of what is sold out, or write 0.
    const isUnpriced = offer.price === undefined || (offer.price === 0 && /Out|Discontinued/.test(availability ?? ""));
    const to = isUnpriced ? former.price : offer.price;
    const priceRules = ({ rules }: Page) => rules.filter(isPriceRule).join();
    const isComparable =
      !earlier.rendered === !page.rendered &&
      priceRules(earlier) === priceRules(page) &&
      (earlier.reader === page.reader || former.source === offer.source);
    if (isComparable && !isUnpriced && former.price !== undefined && to !== undefined) {
      const from = earlier.reader === page.reader ? former.price : asReadToday(former.price, to);
      const isSameUnit = agree(former.currency, currency) && agree(former.period, period);
      const fromUnit = isSameUnit ? undefined : { currency: former.currency, period: former.period };
      if (from !== to || fromUnit)
        this.#news.prices.push({ url, sku, name, from, to, currency, period, fromUnit, was });
    }
    if (former.availability && availability && availability !== former.availability) {
      this.#news.availability.push({ url, sku, name, from: former.availability, to: availability });
    }
    return { ...offer, price: to, availability };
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

  news(): OfferNews {
    const { prices, newOffers, withdrawnOffers, availability } = this.#news;
    const size = ({ from, to, fromUnit }: Changes["prices"][number]) =>
      fromUnit ? 0 : Math.abs(to - from) / (from || to);
    return {
      prices: this.#once(prices, ({ from, to }) => [from, to]).sort((a, b) => size(b) - size(a)),
      newOffers: this.#once(newOffers, ({ price }) => [price]),
      withdrawnOffers: this.#once(withdrawnOffers, ({ price }) => [price]),
      availability: this.#once(availability, ({ to }) => [to]),
    };
  }
}
