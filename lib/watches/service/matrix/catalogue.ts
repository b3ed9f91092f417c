import { hash } from "node:crypto";
import type { BlobStore, Platform } from "../../../platform/platform.ts";
import { REMOVE, type RecordKey } from "../../../platform/records.ts";
import type { Offer } from "../../pages/page.ts";
import { groupBy } from "../../pages/text.ts";
import { jsonFile, readOrStartAfresh, watchFolder } from "../files.ts";
import { RETENTION_MS, WATCH_LIMITS } from "../limits.ts";
import type { Series } from "../offers/price-history.ts";
import type { WatchRef } from "../records.ts";
import type { Catalogue } from "./schemas.ts";

export type CatalogueRow = Offer & { name: string; url: string };

/** `key` is that of its file, which each upload replaces. */
export type StoredCatalogue = Catalogue & { key: string };

export const CATALOGUE_JOB = "catalogue";

const CATALOGUE_FILE = jsonFile<Series[]>({ kind: "catalogue", version: 1 });

const fileKey = (watch: WatchRef): string => `${watchFolder(watch)}catalogue`;

export const catalogueKey = ({ id }: WatchRef): RecordKey<StoredCatalogue> => ({
  partition: `watch#${id}`,
  id: "catalogue",
  format: 1,
});

export const readCatalogue = (data: BlobStore, { key }: StoredCatalogue): Promise<Series[]> =>
  CATALOGUE_FILE.read(data, key);

/** What a product can be known by in the next upload, the surest first. */
const KEYS: ((row: CatalogueRow | Series) => string | undefined)[] = [
  ({ sku, name, url }) => JSON.stringify([sku, name, url]),
  ({ sku }) => sku,
  ({ gtin }) => gtin,
  ({ name }) => name,
  ({ url }) => url,
];

/** Each row takes over the id and the history of the product that it was, so that users' verdicts stay with it. */
function extended(history: Series[], rows: CatalogueRow[], now: number): Series[] {
  const at = new Date(now).toISOString();
  const formers = new Map<CatalogueRow, Series>();
  const left = new Set(history);
  for (const [rank, keyOf] of KEYS.entries()) {
    const waiting = groupBy(left, keyOf);
    const open = rows.filter((row) => !formers.has(row));
    for (const [key, group] of groupBy(open, keyOf)) {
      const found = (key && waiting.get(key)) || [];
      if (rank > 0 && (found.length > 1 || group.length > 1)) continue;
      for (const [place, former] of found.slice(0, group.length).entries()) {
        formers.set(group[place], former);
        left.delete(former);
      }
    }
  }
  const ids = new Set(history.map(({ id }) => id));
  function freshId(name: string): string {
    const id = hash("sha1", `catalogue ${name}`).slice(0, 12);
    if (ids.has(id)) return freshId(`${name} ${ids.size}`);
    ids.add(id);
    return id;
  }
  // A currency that was given with one upload holds for the next.
  const { currency } = history[0] ?? {};
  const listed = rows.map((row): Series => {
    const { price, availability, ...facts } = row;
    const id = formers.get(row)?.id ?? freshId(row.sku ?? row.name);
    let points = formers.get(row)?.points ?? [];
    const last = points.at(-1);
    if (!last || last.price !== price || last.availability !== availability)
      points = [...points, { at, price, availability }].slice(-WATCH_LIMITS.pointsPerPrice);
    return { ...facts, currency: row.currency ?? currency, id, title: row.name, state: "listed", seenAt: at, points };
  });
  const kept = [...left].filter(({ seenAt }) => now - Date.parse(seenAt) < RETENTION_MS);
  return [...listed, ...kept.map((series): Series => ({ ...series, state: "withdrawn" }))];
}

export async function saveCatalogue(
  { data, records, clock }: Platform,
  watch: WatchRef,
  { rows, ...read }: Pick<Catalogue, "file" | "columns" | "notes"> & { rows: CatalogueRow[] },
): Promise<Catalogue> {
  const former = await records.get(catalogueKey(watch));
  const history = (await readOrStartAfresh(data, [CATALOGUE_FILE, former?.key], read.notes)) ?? [];
  const key = await CATALOGUE_FILE.write(data, fileKey(watch), extended(history, rows, clock.now()));
  const catalogue = { ...read, products: rows.length, uploadedAt: new Date(clock.now()).toISOString() };
  await records.change(catalogueKey(watch), () => ({ ...catalogue, key }));
  return catalogue;
}

export async function removeCatalogue({ data, records }: Platform, watch: WatchRef): Promise<void> {
  await records.change(catalogueKey(watch), () => REMOVE);
  await data.remove([fileKey(watch)]);
}
