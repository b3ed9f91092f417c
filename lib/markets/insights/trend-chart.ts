import { counted, label, percent, whole } from "../../core/wording.ts";
import { isSeldomPraised } from "./counts.ts";
import { type Markup, plainTag, type Tag, tag } from "./markup.ts";
import { MONTHS_IN, parsePeriod, periodOf, periodText } from "./periods.ts";
import type { Figures, Shift, Trend } from "./schemas.ts";
import { type Range, shareRange } from "./uncertainty.ts";
import { ratingText, shiftName } from "./wording.ts";

export type Plotted = Pick<Shift, "feature" | "measure">;

export const plottedOf = ({
  feature,
  mentions,
  positive,
}: {
  feature: string;
  mentions: number;
  positive: number;
}): Plotted => ({
  feature,
  measure: isSeldomPraised({ mentions, positive }) ? "complaints" : "positive",
});

interface Reading {
  value: number;
  range: Range;
  /** The ratings, mentions or reviews behind it. */
  count: number;
}

type Point = Reading & { period: string; step: number };

export interface ChartOptions {
  /** Where a click on a period leads. */
  link?(period: string): string;
  /** The last month to show. */
  until?: string;
  mostPeriods?: number;
}

const [WIDTH, HEIGHT] = [340, 172];
const PLOT = { left: 34, right: WIDTH - 6, top: 8, bottom: 128 };
const BARS = { top: 136, bottom: 154 };
/** A point with less behind it is drawn hollow, and no line leads to it. */
const SOLID = 5;
const MOST_LABELS = 4;
const LABEL_WIDTH = 48;

const round = (number: number): number => Math.round(number * 10) / 10;

function readingOf({ feature, measure }: Plotted, figures: Figures): Reading | undefined {
  const { rating, ratingRange, rated, reviews, features } = figures;
  if (measure === "rating") return ratingRange && { value: rating ?? 0, range: ratingRange, count: rated };
  const { mentions, positive, negative } = features[feature];
  const [part, count] = measure === "positive" ? [positive, mentions] : [negative, reviews];
  return count > 0 ? { value: part / count, range: shareRange([part, count]), count } : undefined;
}

/** Round values that take in the points, and at least two fifths of the scale, so that a wobble stays small. */
function ticksOf({ measure }: Plotted, { scale }: Trend, values: number[]): number[] {
  if (measure === "complaints") {
    const top = [0.1, 0.2, 0.4, 0.6, 0.8].find((one) => values.every((value) => value <= one)) ?? 1;
    return [0, top / 2, top];
  }
  const { low, high } = measure === "rating" && scale ? scale : { low: 0, high: 1 };
  const step = high / (high === 1 ? 4 : 5);
  const ticks = [high, high - step, high - 2 * step];
  for (let last = ticks[2]; last > Math.max(low, Math.min(...values)); last -= step)
    ticks.push(Math.max(low, last - step));
  return ticks.reverse();
}

/** One figure over time, with its uncertainty, beside the rivals and the market. Nothing if there is nothing to plot. */
export function trendChart(trend: Trend, plotted: Plotted, options: ChartOptions = {}): Tag | undefined {
  const { link, until = "9999", mostPeriods = 120 } = options;
  const months = MONTHS_IN[trend.per];
  const stepOf = (period: string) => Math.floor(parsePeriod(period).first / months);
  const pointsOf = (periods: Trend["periods"]): Point[] =>
    periods.flatMap(({ period, ...figures }) => {
      const reading = readingOf(plotted, figures);
      return reading ? [{ ...reading, period, step: stepOf(period) }] : [];
    });
  const steps = trend.periods.map(({ period }) => stepOf(period)).filter((step) => step <= stepOf(until));
  const last = Math.max(...steps);
  const first = Math.min(...steps.filter((step) => step > last - mostPeriods));
  const [own, rivals, market] = [trend.periods, trend.rivalPeriods, trend.marketPeriods].map((periods) =>
    pointsOf(periods).filter(({ step }) => step >= first && step <= last),
  );
  if (own.length === 0) return undefined;

  const solid = (points: Point[]) => points.filter(({ count }) => count >= SOLID);
  const ticks = ticksOf(plotted, trend, [
    ...[own, solid(rivals), solid(market)].flat().map(({ value }) => value),
    ...solid(own).flatMap(({ range }) => range),
  ]);
  const [bottom, top] = [ticks[0], ticks[ticks.length - 1]];
  const slot = (PLOT.right - PLOT.left) / (last - first + 1);
  const x = (step: number) => round(PLOT.left + (step - first + 0.5) * slot);
  const y = (value: number) =>
    round(PLOT.bottom - Math.min(1, Math.max(0, (value - bottom) / (top - bottom))) * (PLOT.bottom - PLOT.top));
  const isStars = plotted.measure === "rating" && trend.scale?.high !== 1;
  const noun = { rating: "rating", positive: "mention", complaints: "review" }[plotted.measure];
  const shown = (value: number) => (isStars ? ratingText({ rating: value }, trend.scale) : percent(value));

  const line = (kind: string, points: Point[]) => {
    // The dot at each point shows one that has no neighbour.
    const path = solid(points).map(({ step, value }, at) => `${at === 0 ? "M" : "L"}${x(step)} ${y(value)}h0`);
    return tag(`path.${kind}${path.length === 1 ? ".lone" : ""}`, { d: path.join("") });
  };
  const mostCount = Math.max(...own.map(({ count }) => count));
  const width = round(Math.min(slot * 0.6, 14));
  const column = (kind: string, step: number, from: number, to: number) =>
    tag(`rect.${kind}`, {
      x: round(x(step) - width / 2),
      y: round(from),
      width,
      height: round(Math.max(1, to - from)),
      rx: 1.5,
    });
  const described = ({ period, value, range, count }: Point) =>
    `${periodText(period)}: ${shown(value)} from ${counted(count, noun)}, likely between ${shown(range[0])} and ${shown(range[1])}`;
  const mark = (point: Point): Markup => {
    const { step, value, count, period } = point;
    const parts = [
      plainTag("title", described(point)),
      tag("rect.target", { x: round(x(step) - slot / 2), y: 0, width: round(slot), height: BARS.bottom }),
      tag(`circle.${count >= SOLID ? "solid" : "faint"}`, { cx: x(step), cy: y(value), r: slot < 8 ? 1.8 : 2.8 }),
    ];
    return link ? tag("a", { href: link(period), "aria-label": described(point) }, parts) : plainTag("g", parts);
  };
  const shifts = [...trend.shifts, ...trend.complaintShifts]
    .filter(({ feature, measure }) => feature === plotted.feature && measure === plotted.measure)
    .map(({ since, better }) => ({ better, at: x(parsePeriod(since).first / months - 0.5) }))
    .filter(({ at }) => at > PLOT.left && at < PLOT.right);
  const every = Math.ceil((last - first + 1) / MOST_LABELS);
  const labelled = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter(
    (step) => (step - first) % every === Math.floor((every - 1) / 2),
  );

  const title = plotted.measure === "positive" ? label(plotted.feature) : shiftName(plotted);
  const unit = {
    rating: "mean rating",
    positive: "share of mentions that are positive",
    complaints: "share of reviews",
  };
  const picture = tag(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: link ? "group" : "img", "aria-label": `${title} by ${trend.per}` },
    ticks.map((tick) => [
      tag("path.grid", { d: `M${PLOT.left} ${y(tick)}H${PLOT.right}` }),
      tag("text.end", { x: PLOT.left - 5, y: y(tick) + 3 }, isStars ? String(tick) : percent(tick)),
    ]),
    tag("text.end", { x: PLOT.left - 5, y: BARS.top + 8 }, whole(mostCount)),
    labelled.map((step) =>
      tag(
        "text",
        { x: Math.min(x(step), WIDTH - LABEL_WIDTH / 2), y: HEIGHT - 5 },
        periodText(periodOf(step * months, trend.per), "short"),
      ),
    ),
    own.map(({ step, range, count }) => [
      column("range", step, y(range[1]), y(range[0])),
      column("count", step, BARS.bottom - (count / mostCount) * (BARS.bottom - BARS.top), BARS.bottom),
    ]),
    shifts.map(({ better, at }) =>
      tag(`path.shift.${better ? "rise" : "fall"}`, { d: `M${at} ${PLOT.top - 4}V${PLOT.bottom}` }),
    ),
    line("whole", market),
    line("theirs", rivals),
    line("ours", own),
    own.map(mark),
  );
  return plainTag(
    "figure.trend-chart",
    plainTag("figcaption", plainTag("strong", title), ` ${unit[plotted.measure]}`),
    picture,
  );
}

export function trendKey({ subject, rivals }: Trend): Tag {
  const entry = (kind: string, text: string) => plainTag(`li.${kind}`, text);
  return plainTag(
    "ul.trend-key",
    entry("ours", subject.name),
    entry("range", "Its 95% range"),
    rivals.length > 0 && entry("theirs", rivals.length === 1 ? rivals[0].name : "Rivals"),
    entry("whole", "Market"),
    entry("shift", "A shift"),
    entry("count", "Reviews behind a point"),
  );
}
