import { seededRandom } from "../../lib/core/random.ts";
import { mean } from "../../lib/core/sums.ts";
import type {
  Algorithm,
  Query,
  Ranking,
  SearchIndex,
  SearchResult,
  StoredNeed,
} from "../../lib/markets/engine/search/types.ts";
import { prepareScan } from "./scan.ts";

export interface BenchMarket {
  name: string;
  index: SearchIndex;
  needs: readonly StoredNeed[];
  /** The time to build the whole index, of which the pyramid is a part, and to open it. */
  buildMs?: number;
  openMs?: number;
  indexBytes?: number;
}

export interface Settings {
  /** Milliseconds from any fixed moment. */
  clock: () => number;
  algorithms: Algorithm[];
  targets: number;
  scans: number;
  warmUpMs: number;
  sweep: boolean;
  narrowed: boolean;
}

const TOLERANCE = 1e-9;

export function timed<Result>(clock: () => number, work: () => Result): [Result, number] {
  const start = clock();
  const result = work();
  return [result, clock() - start];
}

export const figure = (value: number) =>
  Number(value.toPrecision(3)).toLocaleString("en-GB", { maximumFractionDigits: 4 });
const printRow = (cells: string[]) =>
  console.log(cells.map((cell, at) => (at < 2 ? cell.padEnd([24, 10][at]) : cell.padStart(12))).join(""));

function questions(itemCount: number, sweep: boolean): [Ranking, number][] {
  if (!sweep) {
    return [
      ["overlap", 10],
      ["overlap", 300],
      ["headToHead", 10],
    ];
  }
  const half = Math.ceil(itemCount / 2);
  const ks = [...[1, 10, 100, 1000, 10_000, 100_000].filter((k) => k < half), half];
  return (["overlap", "headToHead"] as const).flatMap((by) => ks.map((k): [Ranking, number] => [by, k]));
}

/** Head-to-head top-10 queries as users narrow them. */
function narrowedSearches(index: SearchIndex): Record<string, (target: number, algorithm: Algorithm) => SearchResult> {
  const top = { k: 10, by: "headToHead" } as const;
  const candidates = Array.from({ length: Math.ceil(index.itemCount / 200) }, (_, at) => at * 200);
  const [need] = index.segment(0).needs;
  const weights = Array.from({ length: index.segmentCount }, (_, at) => Number(index.segment(at).needs.includes(need)));
  const audience = index.focus(weights);
  const improved = (item: number) =>
    index.values(item).map((value, at) => (typeof value === "number" && at % 3 === 0 ? (1 + value) / 2 : value));
  return {
    "  a 20th in scope": (target, algorithm) =>
      index.search({ ...top, target, algorithm, admit: (item) => item % 20 === 0 }),
    "  a 200th in scope": (target, algorithm) => index.search({ ...top, target, algorithm, candidates }),
    "  among those of a need": (target, algorithm) => audience.search({ ...top, target, algorithm }),
    "  what if": (item, algorithm) => index.search({ ...top, target: improved(item), algorithm, leaveOut: item }),
  };
}

/** The scan adds in another order, so near ties may swap places. The scores at each place must still match. */
function matchesScan(index: SearchIndex, query: Query & { target: number }, overlaps: Float64Array): boolean {
  const { target, by = "overlap", k } = query;
  const scores = overlaps.map((overlap, item) => {
    if (item === target || overlap === 0) return 0;
    return by === "overlap" ? overlap : overlap / (index.reach(target) + index.reach(item) - overlap);
  });
  const best = scores.toSorted().reverse().subarray(0, k);
  const { competitors } = index.search(query);
  const near = (a: number, b: number) => Math.abs(a - b) <= TOLERANCE * b;
  return (
    competitors.length === best.filter((score) => score > 0).length &&
    competitors.every((entry, place) => near(entry[by], best[place]) && near(entry[by], scores[entry.item]))
  );
}

/** Prints a market's timings, and returns how many answers disagreed with another algorithm's or with the scan. */
export function measure(market: BenchMarket, settings: Settings): number {
  const { clock, algorithms, targets, scans, warmUpMs, sweep, narrowed } = settings;
  const { index, buildMs, openMs = 0, indexBytes = 0 } = market;
  const random = seededRandom(7);
  const anyItem = () => Math.floor(random() * index.itemCount);
  const items = Array.from({ length: targets }, anyItem);
  const warmUp = (work: (item: number) => unknown) => {
    for (const end = clock() + warmUpMs; clock() < end; ) work(anyItem());
  };

  const scan = prepareScan(index, market.needs);
  warmUp(scan);
  const scanned = items.slice(0, scans).map((item) => {
    const [overlaps, ms] = timed(clock, () => scan(item));
    return { item, overlaps: overlaps.slice(), ms };
  });
  const scanMs = mean(scanned.map(({ ms }) => ms));

  const size = [index.itemCount, market.needs.length, index.segmentCount].map((n) => n.toLocaleString("en-GB"));
  const skyline = `${figure((100 * index.layerSizes[0]) / index.itemCount)}% on the skyline`;
  console.log(`\n${market.name}: ${size[0]} items, ${size[1]} needs, ${size[2]} segments`);
  console.log(`${index.layerSizes.length} layers, ${skyline}; one scan takes ${figure(scanMs)} ms`);
  if (buildMs !== undefined) {
    const built = `built in ${figure(buildMs)} ms (${figure(buildMs / scanMs)} scans)`;
    console.log(`index of ${figure(indexBytes / 1e6)} MB ${built}, opened in ${figure(openMs)} ms`);
  }
  printRow(["query", "algorithm", "mean ms", "p99 ms", "× scan", "scored"]);

  let disagreements = 0;
  const time = (label: string, ask: (target: number, algorithm: Algorithm) => SearchResult) => {
    const firstAnswers: Float64Array[] = [];
    for (const algorithm of algorithms) {
      const search = (target: number) => ask(target, algorithm);
      warmUp(search);
      let scored = 0;
      const times = items.map((item, at) => {
        const [{ competitors, counters }, ms] = timed(clock, () => search(item));
        scored += counters.scored;
        if (algorithms.length === 1) return ms;
        const answer = Float64Array.from(competitors.flatMap((entry) => [entry.item, entry.overlap, entry.headToHead]));
        firstAnswers[at] ??= answer;
        if (!Buffer.from(answer.buffer).equals(Buffer.from(firstAnswers[at].buffer))) disagreements++;
        return ms;
      });
      const p99 = times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.99) - 1];
      const figures = [mean(times), p99, scanMs / mean(times), scored / items.length].map(figure);
      printRow([label, algorithm, ...figures]);
    }
  };
  for (const [by, k] of questions(index.itemCount, sweep)) {
    time(`${by === "overlap" ? "" : "head-to-head "}top-${k}`, (target, algorithm) =>
      index.search({ target, k, by, algorithm }),
    );
    for (const { item, overlaps } of scanned) {
      if (!matchesScan(index, { target: item, k, by, algorithm: algorithms[0] }, overlaps)) disagreements++;
    }
  }
  for (const [label, ask] of Object.entries(narrowed ? narrowedSearches(index) : {})) time(label, ask);
  return disagreements;
}
