import { mean } from "../../../lib/core/sums.ts";
import type { Market } from "../../../lib/markets/engine/index.ts";
import { ALGORITHMS, ORDERINGS, type Query, type SearchResult } from "../../../lib/markets/engine/search/types.ts";
import type { MinedMarket } from "./mined-market.ts";
import type { Chart, Point } from "./plots.ts";
import { best, kendallTau, valueDistance } from "./statistics.ts";

export interface Subject {
  mined: MinedMarket;
  market: Market;
  /** The items asked about. */
  targets: number[];
}

export interface Result {
  chart: Chart;
  points: Point[];
}

type Question = Omit<Query, "target">;

const KS = [3, 10, 50, 150, 300];
const THRESHOLDS = [1, 3, 5, 10, 20];
const PERCENTAGES = [20, 40, 60, 80, 100];
const LEAST_MS = 20;
const MOST_MS = 400;

const ksFor = ({ index }: Market): number[] => KS.filter((k) => k < index.itemCount || k === KS[0]);
const listed = ({ competitors }: SearchResult): number[] => competitors.map(({ item }) => item);
const ask = ({ market, targets }: Subject, question: Question): SearchResult[] =>
  targets.map((target) => market.index.search({ target, ...question }));

/** Processor time for one query: whole rounds of the targets, or as many as fit where each is slow. */
function timeOnce({ market, targets }: Subject, question: Question): number {
  market.index.search({ target: targets[0], ...question });
  const started = process.cpuUsage();
  for (let asked = 1; ; asked++) {
    market.index.search({ target: targets[asked % targets.length], ...question });
    const { user, system } = process.cpuUsage(started);
    const spent = (user + system) / 1000;
    if (spent >= (asked % targets.length === 0 ? LEAST_MS : MOST_MS)) return spent / asked;
  }
}

/** The compiler and the garbage collector only ever add time, so quick queries get the best of three tries. */
function milliseconds(subject: Subject, question: Question): number {
  const first = timeOnce(subject, question);
  if (first * subject.targets.length > MOST_MS / 2) return first;
  return Math.min(first, timeOnce(subject, question), timeOnce(subject, question));
}

function byK<Setting>(
  { market }: Subject,
  settings: readonly Setting[],
  label: (setting: Setting) => string,
  measure: (setting: Setting, k: number) => number,
): Point[] {
  return settings.flatMap((setting) =>
    ksFor(market).map((k) => ({ series: label(setting), x: k, y: measure(setting, k) })),
  );
}

const AGAINST_K = { x: "k", logX: true };
const TIME = { ...AGAINST_K, y: "milliseconds a query", logY: true };

export function times(subject: Subject): Result[] {
  // The first runs are slow, until the code has been compiled.
  for (const algorithm of [...ALGORITHMS, ALGORITHMS[0]]) milliseconds(subject, { k: 10, algorithm });
  const points = byK(subject, ALGORITHMS, String, (algorithm, k) => milliseconds(subject, { k, algorithm }));
  return [{ chart: { name: "time", title: "Time for an item's top k", ...TIME }, points }];
}

export function orderings(subject: Subject): Result[] {
  const points = byK(
    subject,
    ORDERINGS,
    (ordering) => ordering.toUpperCase(),
    (ordering, k) =>
      mean(ask(subject, { k, ordering, algorithm: "cminer" }).map(({ counters }) => counters.coverages / 1e6)),
  );
  const title = "CMiner's work under each order of segments";
  return [{ chart: { name: "ordering", title, ...AGAINST_K, y: "millions of coverages", logY: true }, points }];
}

export function pruning(subject: Subject): Result[] {
  const outcomes = { prePruned: "never looked at", postPruned: "dropped part-way", scored: "scored in full" };
  const points = byK(
    subject,
    ["prePruned", "postPruned", "scored"] as const,
    (outcome) => outcomes[outcome],
    (outcome, k) => mean(ask(subject, { k }).map(({ counters }) => counters[outcome])) / subject.market.index.itemCount,
  );
  const title = "What CMiner++ does with the candidates";
  return [{ chart: { name: "pruning", title, x: "k", y: "share of items", stacked: true }, points }];
}

interface Shortcut {
  label: string;
  market: Market;
  candidates?: number[];
}

/** What a shortcut saves, and how far its lists are from the exact ones. */
function approximations(subject: Subject, name: string, title: string, shortcuts: Shortcut[]): Result[] {
  const exact = new Map(ksFor(subject.market).map((k) => [k, ask(subject, { k }).map(listed)]));
  const measure = (figure: (changed: Subject, question: Question) => number) =>
    byK(
      subject,
      shortcuts,
      ({ label }) => label,
      ({ market, candidates }, k) => figure({ ...subject, market }, { k, candidates }),
    );
  const agreement = (changed: Subject, question: Question) =>
    mean(ask(changed, question).map((result, at) => kendallTau(listed(result), exact.get(question.k)?.[at] ?? [])));
  return [
    { chart: { name: `${name}-time`, title: `${title}: time`, ...TIME }, points: measure(milliseconds) },
    {
      chart: { name: `${name}-tau`, title: `${title}: how exact`, ...AGAINST_K, y: "Kendall's τ" },
      points: measure(agreement),
    },
  ];
}

export function rareSegments(subject: Subject): Result[] {
  const usable = THRESHOLDS.filter((threshold) => threshold <= subject.market.segmentCustomers[0]);
  const shortcuts = usable.map((minCustomers) => ({
    label: `T = ${minCustomers}`,
    market: subject.mined.build({ minCustomers }),
  }));
  return approximations(subject, "rare-segments", "Dropping segments with fewer than T customers", shortcuts);
}

export function topCandidates(subject: Subject): Result[] {
  const { market } = subject;
  const items = [...market.items.rowsById];
  const byReach = best(items, items.length, (item) => market.index.reach(item));
  const shortcuts = PERCENTAGES.map((percent) => ({
    label: `top ${percent}%`,
    market,
    candidates: percent < 100 ? byReach.slice(0, Math.ceil((items.length * percent) / 100)) : undefined,
  }));
  return approximations(subject, "top-candidates", "Searching only the items with most reach", shortcuts);
}

export function layers({ market: { index } }: Subject): Result[] {
  let items = 0;
  const points = Array.from({ length: 6 }, (_, layer) => {
    items += index.layerSizes[layer] ?? 0;
    return { series: "items so far", x: layer + 1, y: items / index.itemCount };
  });
  return [
    {
      chart: { name: "layers", title: "Items in the pyramid's first layers", x: "layer", y: "share of items" },
      points,
    },
  ];
}

export function nearestNeighbours(subject: Subject): Result[] {
  const { market, targets } = subject;
  const distance = valueDistance(market);
  const nearest = targets.map((target) => {
    const others = [...market.items.rowsById].filter((item) => item !== target);
    return best(others, Math.max(...KS), (item) => -distance(target, item));
  });
  const inCommon = (result: SearchResult, neighbours: number[]) =>
    listed(result).filter((item) => neighbours.includes(item)).length / neighbours.length;
  const points = byK(
    subject,
    ["overlap", "headToHead"] as const,
    (by) => (by === "overlap" ? by : "head-to-head"),
    (by, k) => mean(ask(subject, { k, by }).map((result, at) => inCommon(result, nearest[at].slice(0, k)))),
  );
  const title = "Competitors that are also nearest neighbours";
  return [{ chart: { name: "neighbours", title, ...AGAINST_K, y: "share of the top k" }, points }];
}
