import { wordsIn } from "../../../core/words.ts";
import type { BlobStore } from "../../../platform/platform.ts";
import { countOf } from "../../pages/text.ts";
import { type Series, seriesOf } from "../offers/price-history.ts";
import type { Baseline } from "../records.ts";
import { readCatalogue, type StoredCatalogue } from "./catalogue.ts";

/** An offer with its history, and its latest price and stock. */
export type Listing = Series & { price?: number; availability?: string };

export interface Shop {
  /** Each product once, and none that is withdrawn. */
  products: Listing[];
  /** Every offer, as it is stored. */
  offers: Listing[];
  /** From the id of any offer to the product that it is a listing of. */
  byId: Map<string, Listing>;
}

function commonestCurrency(offers: Series[]): string | undefined {
  return [...countOf(offers.flatMap(({ currency }) => currency ?? []))].sort((a, b) => b[1] - a[1])[0]?.[0];
}

const listingOf = (series: Series): Listing => {
  const { price, availability } = series.points[series.points.length - 1];
  return { ...series, price, availability };
};

/** A shop lists one product in several places: on its own page, and on those of its categories. */
function shopOf(offers: Listing[]): Shop {
  const rank = ({ state, sku }: Listing) => 2 * ["listed", "unseen", "withdrawn"].indexOf(state) + Number(!sku);
  const known = new Map<string, Listing>();
  const shop: Shop = { products: [], offers, byId: new Map() };
  for (const offer of offers.toSorted((a, b) => rank(a) - rank(b))) {
    const { id, name = offer.title, sku, gtin = "", price, currency, period, state } = offer;
    const named = [name.toLowerCase(), currency, period].join("\n");
    const [bySku, byPrice] = [`${named}\nsku ${sku}`, `${named}\nprice ${price} ${gtin}`];
    const product = known.get(sku ? bySku : state === "listed" ? byPrice : named) ?? { ...offer, name };
    shop.byId.set(id, product);
    if (product.id !== id || state === "withdrawn") continue;
    shop.products.push(product);
    for (const key of [bySku, byPrice, `${named}\nprice ${price} `, named])
      if (!known.has(key)) known.set(key, product);
  }
  return shop;
}

export const readShop = async (data: BlobStore, baseline: Baseline): Promise<Shop> =>
  shopOf((await seriesOf(data, baseline)).map(listingOf));

/** Where both have a product, the table's price stands until the site's next changes. */
function joined(table: Listing[], site: Shop): Shop {
  const keysOf = ({ sku, gtin, name }: Listing) => [
    sku && `sku ${sku}`,
    gtin && `gtin ${gtin}`,
    wordsIn(name ?? "").join(),
  ];
  const rows = table.filter(({ state }) => state !== "withdrawn");
  const byKey = new Map(rows.flatMap((row) => keysOf(row).map((key) => [key, row] as const)));
  const rowOf = new Map<Listing, Listing>();
  for (const product of site.products) {
    const [bySku, byGtin, byName] = keysOf(product).map((key) => (key ? byKey.get(key) : undefined));
    const row = bySku ?? byGtin ?? (byName?.sku && product.sku ? undefined : byName);
    if (!row || row.currency !== product.currency || row.period !== product.period) continue;
    rowOf.set(product, row);
    row.url ||= product.url;
    const { price, availability, points, seenAt, state } = product;
    const changed = (what: "price" | "availability") =>
      points.some((point, at) => at > 0 && point.at > row.seenAt && point[what] !== points[at - 1][what]);
    if (changed("availability")) row.availability = availability;
    if (changed("price")) Object.assign(row, { price, availability, points, seenAt, state });
  }
  const onSite = [...site.byId].map(([id, product]) => [id, rowOf.get(product) ?? product] as const);
  return {
    products: [...rows, ...site.products.filter((product) => !rowOf.has(product))],
    offers: [...table, ...site.offers],
    byId: new Map([...onSite, ...table.map((row) => [row.id, row] as const)]),
  };
}

/** Our products, from our site and our table. `assumed` is the currency given to a table's prices that state none. */
export async function readOurShop(
  data: BlobStore,
  baselines: Baseline[],
  catalogue: StoredCatalogue | undefined,
): Promise<Shop & { assumed?: string }> {
  const mine = baselines.find(({ isMine }) => isMine);
  const site = mine ? await readShop(data, mine) : shopOf([]);
  if (!catalogue) return site;
  const table = await readCatalogue(data, catalogue);
  let assumed: string | undefined;
  if (table.some(({ currency, state }) => !currency && state === "listed")) {
    assumed = commonestCurrency(site.products);
    assumed ??= commonestCurrency((await Promise.all(baselines.map((one) => seriesOf(data, one)))).flat());
  }
  const rows = table.map((row) => listingOf({ ...row, currency: row.currency ?? assumed }));
  return { ...joined(rows, site), assumed };
}
