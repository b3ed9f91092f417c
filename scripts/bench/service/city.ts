import { createWriteStream } from "node:fs";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip, gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { inPackage } from "../../../lib/platform/package-root.ts";

type Row = Record<string, string>;

const rowsOf = (bytes: Buffer) => Papa.parse<Row>(bytes.toString(), { header: true, skipEmptyLines: true }).data;

/** The Airbnb example beside a city's files, repeated under new ids until there are at least `reviews` reviews. */
export async function writeCity(source: string, folder: string, reviews = 0): Promise<string> {
  await mkdir(folder, { recursive: true });
  await copyFile(inPackage("examples", "airbnb", "market.yaml"), join(folder, "market.yaml"));
  for (const name of ["listings.csv", "reviews.csv.gz"]) await copyFile(join(source, name), join(folder, name));
  if (reviews === 0) return join(folder, "market.yaml");

  const listings = rowsOf(await readFile(join(source, "listings.csv")));
  const comments = rowsOf(gunzipSync(await readFile(join(source, "reviews.csv.gz"))));
  function* repeated(rows: Row[], columns: string[]) {
    for (let copy = 0; copy * comments.length < reviews; copy++) {
      const marked = rows.map((row) => ({
        ...row,
        ...Object.fromEntries(columns.map((column) => [column, `${row[column]} ${copy}`])),
      }));
      yield `${Papa.unparse(marked, { header: copy === 0 })}\r\n`;
    }
  }
  await writeFile(join(folder, "listings.csv"), repeated(listings, ["id", "host_id"]));
  await pipeline(
    repeated(comments, ["id", "listing_id", "comments"]),
    createGzip({ level: 1 }),
    createWriteStream(join(folder, "reviews.csv.gz")),
  );
  return join(folder, "market.yaml");
}

/** Next month's file for what `writeCity` wrote: so many new reviews of the first copy's listings. */
export async function writeMoreReviews(source: string, path: string, count: number): Promise<void> {
  const comments = rowsOf(gunzipSync(await readFile(join(source, "reviews.csv.gz"))));
  const rows = Array.from({ length: count }, (_, at) => {
    const row = comments[Math.floor((at * comments.length) / count)];
    return { ...row, id: `new ${at}`, listing_id: `${row.listing_id} 0` };
  });
  await writeFile(path, Papa.unparse(rows));
}
