import { InputError, NotFoundError } from "../../../core/errors.ts";
import { counted, listed, quoted } from "../../../core/wording.ts";
import { plainAddress } from "../../changes/page-outcomes.ts";
import { isComparable } from "../../matching/differences.ts";
import type { Matched } from "./matched.ts";
import { obstacleOf, type Pair, priceIndex, ratioOf } from "./pairing.ts";
import type {
  IndexPoint,
  Matrix,
  MatrixCell,
  MatrixQuery,
  MatrixRow,
  Product,
  QueuedPair,
  TheirProduct,
} from "./schemas.ts";
import type { Listing, Shop } from "./shops.ts";
import { isSoldOut } from "./table.ts";

type PairedRival = Matched["rivals"][number];

/** A row before it is put into words, which only the rows of one page are. */
interface Row {
  ours: Listing;
  pairs: (Pair | undefined)[];
  /** The place of the cheapest rival. */
  cheapest?: number;
  gap?: number;
}

const rounded = (value: number): number => Math.round(value * 1e6) / 1e6;

export function productOf(listing: Listing): Product {
  const { id, name, url, sku, gtin, mpn, brand, price, currency, period, availability, state, seenAt } = listing;
  return { id, name, url, sku, gtin, mpn, brand, price, currency, period, availability, state, seenAt };
}

function perUnitOf({ ours, theirs, packs }: Pair): MatrixCell["perUnit"] {
  if (!packs) return undefined;
  const each = (price: number | undefined, count: number) => price && Number((price / count).toFixed(4));
  return {
    ourPack: packs[0],
    theirPack: packs[1],
    ours: each(ours.price, packs[0]),
    theirs: each(theirs.price, packs[1]),
  };
}

function cellOf(pair: Pair): MatrixCell {
  const ratio = ratioOf(pair);
  const compared = { gap: ratio && rounded(ratio - 1), notCompared: obstacleOf(pair) };
  return { ...productOf(pair.theirs), by: pair.by, perUnit: perUnitOf(pair), ...compared };
}

export function chosenRivals({ rivals }: Matched, site?: string): PairedRival[] {
  const chosen = rivals.filter((rival) => rival.site === (site ?? rival.site));
  if (site && chosen.length === 0) throw new NotFoundError(`The last run read no rival's site that starts at ${site}.`);
  return chosen;
}

export function onlyTheirs({ site, name: siteName, shop, sure, doubtful }: PairedRival): TheirProduct[] {
  const paired = new Set([...sure, ...doubtful].map(({ theirs }) => theirs));
  return shop.products.flatMap((product) => (paired.has(product) ? [] : { site, siteName, ...productOf(product) }));
}

/** The likeliest first. */
export function queueOf(rivals: PairedRival[]): QueuedPair[] {
  return rivals
    .flatMap(({ site, name: siteName, doubtful }) => doubtful.map((pair) => ({ site, siteName, pair })))
    .sort((a, b) => b.pair.chance - a.pair.chance)
    .map(({ pair, ...rival }) => {
      const sides = { ours: productOf(pair.ours), theirs: productOf(pair.theirs) };
      return { ...rival, ...sides, by: pair.by, perUnit: perUnitOf(pair) };
    });
}

function rowsOf(ours: Shop, rivals: PairedRival[]): Row[] {
  const rows = new Map(ours.products.map((product): [Listing, Row] => [product, { ours: product, pairs: [] }]));
  for (const [place, { sure }] of rivals.entries()) {
    for (const pair of sure) {
      const [row, ratio] = [rows.get(pair.ours) as Row, ratioOf(pair)];
      row.pairs[place] = pair;
      if (ratio && (row.gap === undefined || 1 / ratio - 1 > row.gap)) {
        row.gap = 1 / ratio - 1;
        row.cheapest = place;
      }
    }
  }
  return [...rows.values()];
}

const FILTERS: Record<NonNullable<MatrixQuery["only"]>, (row: Row) => boolean> = {
  dearer: ({ gap = 0 }) => gap > 0,
  cheapest: ({ gap = 1, ours }) => gap <= 0 && ours.state === "listed" && !isSoldOut(ours),
  matched: ({ pairs }) => pairs.length > 0,
  unmatched: ({ pairs }) => pairs.length === 0,
};

/** Rows that lack the value come last in either direction. */
function sorted(rows: Row[], { sort, reverse }: MatrixQuery): Row[] {
  const sign = reverse ? -1 : 1;
  if (sort === "name") {
    const { compare } = new Intl.Collator("en", { numeric: true });
    return rows.sort((a, b) => sign * compare(a.ours.name ?? "", b.ours.name ?? ""));
  }
  const keyOf = ({ gap, ours }: Row) => (sort === "price" ? ours.price : gap === undefined ? gap : -gap);
  const placeOf = (row: Row) => sign * (keyOf(row) ?? sign * Number.MAX_VALUE);
  return rows.sort((a, b) => placeOf(a) - placeOf(b) || Math.sign(b.pairs.length) - Math.sign(a.pairs.length));
}

function notesOf({ ours }: Matched, rivals: PairedRival[]): string[] {
  const behind = rivals.filter(({ isBehind }) => isBehind).map(({ name }) => name);
  const apart = rivals.flatMap(({ sure }) =>
    sure.filter((pair) => pair.theirs.price && !isComparable(pair.ours, pair.theirs)),
  );
  return [
    ours.assumed && `The catalogue states no currency, so its prices are taken to be in ${ours.assumed}.`,
    apart.length > 0 &&
      `${counted(apart.length, "price is", "prices are")} in another currency or for another period, and not compared.`,
    behind.length > 0 && `New products will be matched with ${listed(behind)} in the next run.`,
  ].filter((note) => typeof note === "string");
}

/** A verdict or a catalogue that came after the last run moves the index at once, and its history must end there too. */
function indexSoFar(sure: Pair[], stored: IndexPoint[], crawledAt: number) {
  const index = priceIndex(sure, new Date(crawledAt).toISOString());
  const isNew = index && index.index !== stored.at(-1)?.index;
  return { index, history: isNew ? [...stored.filter(({ at }) => at !== index.at), index] : stored };
}

function layOut(matched: Matched, site?: string) {
  const rivals = chosenRivals(matched, site);
  const all = rowsOf(matched.ours, rivals);
  const { key: _, ...catalogue } = matched.catalogue ?? {};
  const head: Omit<Matrix, "rows" | "total"> = {
    rivals: rivals.map(({ site, name, shop, sure, doubtful, index, crawledAt }) => ({
      site,
      name,
      matched: sure.length,
      cheaper: sure.filter((pair) => (ratioOf(pair) ?? 1) < 1).length,
      doubtful: doubtful.length,
      onlyTheirs: shop.products.length - sure.length - new Set(doubtful.map(({ theirs }) => theirs)).size,
      ...indexSoFar(sure, index, crawledAt),
    })),
    products: all.length,
    dearer: all.filter(FILTERS.dearer).length,
    catalogue: matched.catalogue && (catalogue as Matrix["catalogue"]),
    notes: notesOf(matched, rivals),
  };
  function show({ ours, pairs, cheapest = -1, gap }: Row): MatrixRow {
    const [rival, price] = [rivals[cheapest], pairs[cheapest]?.theirs.price as number];
    return {
      ...productOf(ours),
      cells: rivals.map((_, place) => (pairs[place] ? cellOf(pairs[place]) : null)),
      cheapest: rival && { site: rival.site, name: rival.name, price },
      gap: gap && rounded(gap),
    };
  }
  return { site, head, all, show };
}

const laidOut = new WeakMap<Matched, ReturnType<typeof layOut>>();

/** The matrix's head, its rows in order, and the function that puts one of those into words. */
export function matrixOf(matched: Matched, query: MatrixQuery) {
  const known = laidOut.get(matched);
  const layout = known && known.site === query.rival ? known : layOut(matched, query.rival);
  laidOut.set(matched, layout);
  const { head, all, show } = layout;
  return { head, rows: sorted(query.only ? all.filter(FILTERS[query.only]) : [...all], query), show };
}

/** The one product, in any of these shops, that has this id, SKU or URL. */
export function findProduct<Holder extends { shop: Shop }>(holders: Holder[], reference: string, whose: string) {
  const address = URL.canParse(reference) ? plainAddress(new URL(reference).href) : undefined;
  const isThere = ({ url }: Listing) => address !== undefined && URL.canParse(url) && plainAddress(url) === address;
  const tests: ((offer: Listing) => boolean)[] = [
    ({ id }) => id === reference,
    ({ sku }) => sku === reference,
    // A product's page may also show other products, and is named after its own.
    (offer) => isThere(offer) && offer.title.includes(offer.name ?? ""),
    isThere,
    ({ sku }) => sku?.toLowerCase() === reference.toLowerCase(),
  ];
  for (const test of tests) {
    const all = holders.flatMap((holder) => {
      const products = new Set(holder.shop.offers.filter(test).map(({ id }) => holder.shop.byId.get(id) as Listing));
      return [...products].map((product) => ({ holder, product }));
    });
    const current = all.filter(({ product }) => product.state !== "withdrawn");
    const found = current.length > 0 ? current : all;
    if (found.length === 1) return found[0];
    if (found.length === 0) continue;
    const choices = found
      .slice(0, 10)
      .map(({ product }) => `${product.id} for ${quoted(product.name ?? "")} ${product.url}`.trim());
    throw new InputError(
      `${quoted(reference, 200)} fits ${found.length} of ${whose} offers. Give an id: ${choices.join("; ")}.`,
    );
  }
  throw new NotFoundError(`None of ${whose} offers has the id, SKU or URL ${quoted(reference, 200)}.`);
}
