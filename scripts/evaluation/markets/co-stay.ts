import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { mean, sum } from "../../../lib/core/sums.ts";
import { fileSource, parseNumber, readTable } from "../../../lib/markets/tables/index.ts";

export interface Listing {
  host: string;
  roomType: string;
  /** NaN where there is none. */
  price: number;
  latitude: number;
  longitude: number;
  reviews: number;
}

/** A guest stayed at both `item` and `rival`. The `others` have about as many reviews as the rival. */
export interface Trial {
  item: number;
  rival: number;
  others: number[];
}

/** Makes ready to score these rivals of an item. Higher is closer. */
export type Scorer = (item: number, rivals: number[]) => (rival: number) => number;

const NEIGHBOURS = 20;

export async function* records(path: string, columns: string[]): AsyncGenerator<string[]> {
  const table = await readTable(fileSource(path), { columns });
  const positions = columns.map((column) => table.indexOf(column));
  for await (const rows of table.batches()) for (const { cells } of rows) yield positions.map((at) => cells[at]);
}

/** Copies a city's reviews, less all those of guests who stayed at two listings: these are the answers. */
export async function writeWithoutRepeatGuests(folder: string, copy: string): Promise<void> {
  const source = join(folder, "reviews.csv.gz");
  const firstStays = new Map<string, string>();
  const repeatGuests = new Set<string>();
  for await (const [id, guest] of records(source, ["listing_id", "reviewer_id"])) {
    if ((firstStays.get(guest) ?? id) !== id) repeatGuests.add(guest);
    firstStays.set(guest, id);
  }
  const table = await readTable(fileSource(source));
  const guestAt = table.indexOf("reviewer_id");
  writeFileSync(copy, `${Papa.unparse([table.columns])}\r\n`);
  for await (const rows of table.batches()) {
    const kept = rows.map(({ cells }) => cells).filter((cells) => !repeatGuests.has(cells[guestAt]));
    if (kept.length > 0) appendFileSync(copy, `${Papa.unparse(kept)}\r\n`);
  }
}

/** Listings come in the order of `ids`. */
export async function readCity(folder: string, ids: string[]): Promise<{ listings: Listing[]; guests: Set<number>[] }> {
  const rows = new Map(ids.map((id, row) => [id, row]));
  const listings: Listing[] = [];
  const columns = ["id", "host_id", "room_type", "price", "latitude", "longitude"];
  for await (const [id, host, roomType, price, lat, lon] of records(join(folder, "listings.csv"), columns)) {
    const place = { latitude: Number(lat), longitude: Number(lon) };
    const row = rows.get(id);
    if (row !== undefined)
      listings[row] = { host, roomType, price: parseNumber(price)?.value ?? Number.NaN, ...place, reviews: 0 };
  }
  const guests = new Map<string, Set<number>>();
  for await (const [id, guest] of records(join(folder, "reviews.csv.gz"), ["listing_id", "reviewer_id"])) {
    const row = rows.get(id);
    if (row === undefined) continue;
    listings[row].reviews++;
    guests.set(guest, (guests.get(guest) ?? new Set<number>()).add(row));
  }
  return { listings, guests: [...guests.values()].filter((stays) => stays.size > 1) };
}

export function coStayTrials(listings: Listing[], guests: Set<number>[]): Trial[] {
  const eligible = [...listings.keys()].filter((row) => listings[row].price > 0 && listings[row].reviews > 0);
  eligible.sort((a, b) => listings[a].reviews - listings[b].reviews);
  const places = new Map(eligible.map((row, place) => [row, place]));
  const trials = new Map<string, Trial>();
  for (const stays of guests) {
    for (const item of stays) {
      for (const rival of stays) {
        const place = places.get(rival);
        if (!places.has(item) || place === undefined || listings[item].host === listings[rival].host) continue;
        const near = eligible.slice(Math.max(0, place - NEIGHBOURS), place + NEIGHBOURS + 1);
        const others = near.filter((other) => other !== rival && listings[other].host !== listings[item].host);
        if (others.length > 0) trials.set(`${item} ${rival}`, { item, rival, others });
      }
    }
  }
  return [...trials.values()];
}

/** For each trial, the share of the others that rank below the rival. A tie counts half. */
export function trialScores(trials: Trial[], scorer: Scorer): number[] {
  const rivalsByItem = new Map<number, Set<number>>();
  for (const { item, rival, others } of trials) {
    const rivals = rivalsByItem.get(item) ?? new Set();
    for (const row of [rival, ...others]) rivals.add(row);
    rivalsByItem.set(item, rivals);
  }
  const scores = new Map(Array.from(rivalsByItem, ([item, rivals]) => [item, scorer(item, [...rivals])]));
  return trials.map(({ item, rival, others }) => {
    const score = scores.get(item) as ReturnType<Scorer>;
    return mean(others.map((other) => (1 + Math.sign(score(rival) - score(other))) / 2));
  });
}

/** The standard error of a mean over trials. A pair of listings gives two trials, which count as one draw. */
export function standardError(trials: Trial[], values: number[]): number {
  const average = mean(values);
  const byPair = new Map<string, number>();
  for (const [at, { item, rival }] of trials.entries()) {
    const pair = `${Math.min(item, rival)} ${Math.max(item, rival)}`;
    byPair.set(pair, (byPair.get(pair) ?? 0) + values[at] - average);
  }
  return Math.sqrt(sum([...byPair.values()].map((deviation) => deviation ** 2))) / values.length;
}

const KM_A_DEGREE = 111.195;

type Located = Pick<Listing, "latitude" | "longitude">;

export function kilometres(a: Located, b: Located): number {
  const east = (a.longitude - b.longitude) * Math.cos(((a.latitude + b.latitude) * Math.PI) / 360);
  return KM_A_DEGREE * Math.hypot(a.latitude - b.latitude, east);
}
