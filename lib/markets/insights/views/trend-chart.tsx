import { counted, percent, whole } from "../../../core/wording.ts";
import { isSeldomPraised } from "../counts.ts";
import type { StarScale } from "../history.ts";
import { MONTHS_IN, parsePeriod, periodOf, periodText } from "../periods.ts";
import type { Figures, Topic, Trend } from "../schemas.ts";
import { type Range, shareRange } from "../uncertainty.ts";
import { type Measured, measureName, ratingText, scaleOf } from "../wording.ts";
import { Evidence } from "./evidence.tsx";

export const plottedOf = (topic: Pick<Topic, "feature" | "mentions" | "positive">): Measured => ({
  feature: topic.feature,
  measure: isSeldomPraised(topic) ? "complaints" : "positive",
});

interface Reading {
  value: number;
  range: Range;
  /** The ratings, mentions or reviews behind it. */
  count: number;
}

type Point = Reading & { period: string; step: number };

const [WIDTH, HEIGHT] = [340, 172];
const PLOT = { left: 34, right: WIDTH - 6, top: 8, bottom: 128 };
const BARS = { top: 136, bottom: 154 };
/** A point with less behind it is drawn hollow, and no line leads to it. */
const SOLID = 5;
const MOST_LABELS = 4;
const LABEL_WIDTH = 48;

/** What a point is counted in, and what it shows. */
const UNITS = {
  rating: ["rating", "mean rating"],
  mark: ["mark", "mean mark"],
  positive: ["mention", "share of mentions that are positive"],
  complaints: ["review", "share of written reviews"],
};

const round = (number: number): number => Math.round(number * 10) / 10;

function readingOf({ feature, measure }: Measured, figures: Figures): Reading | undefined {
  if (measure === "rating" || measure === "mark") {
    const { rating = 0, ratingRange, rated } = measure === "mark" ? figures.marks[feature] : figures;
    return ratingRange && { value: rating, range: ratingRange, count: rated };
  }
  const { mentions, positive, negative } = figures.features[feature];
  const [part, count] = measure === "positive" ? [positive, mentions] : [negative, figures.read];
  return count > 0 ? { value: part / count, range: shareRange([part, count]), count } : undefined;
}

/** Round values that take in the points, and at least two fifths of the scale, so that a wobble stays small. */
function ticksOf({ measure }: Measured, scale: StarScale | undefined, values: number[]): number[] {
  if (measure === "complaints") {
    const top = [0.1, 0.2, 0.4, 0.6, 0.8].find((one) => values.every((value) => value <= one)) ?? 1;
    return [0, top / 2, top];
  }
  const { low, high } = scale ?? { low: 0, high: 1 };
  const step = high / (high === 1 ? 4 : 5);
  const ticks = [high, high - step, high - 2 * step];
  for (let last = ticks[2]; last > Math.max(low, Math.min(...values)); last -= step)
    ticks.push(Math.max(low, last - step));
  return ticks.reverse();
}

/** One figure over time, with its uncertainty, beside the rivals and the market. Nothing if there is nothing to plot. */
export function TrendChart({
  trend,
  plotted,
  mostPeriods = 120,
}: {
  trend: Trend;
  plotted: Measured;
  mostPeriods?: number;
}) {
  const scale = scaleOf(plotted, trend);
  const months = MONTHS_IN[trend.per];
  const stepOf = (period: string) => Math.floor(parsePeriod(period).first / months);
  const pointsOf = (periods: Trend["periods"]): Point[] =>
    periods.flatMap(({ period, ...figures }) => {
      const reading = readingOf(plotted, figures);
      return reading ? [{ ...reading, period, step: stepOf(period) }] : [];
    });
  const steps = trend.periods.map(({ period }) => stepOf(period));
  const last = Math.max(...steps);
  const first = Math.min(...steps.filter((step) => step > last - mostPeriods));
  const [own, rivals, market] = [trend.periods, trend.rivalPeriods, trend.marketPeriods].map((periods) =>
    pointsOf(periods).filter(({ step }) => step >= first && step <= last),
  );
  if (own.length === 0) return null;

  const solid = (points: Point[]) => points.filter(({ count }) => count >= SOLID);
  const ticks = ticksOf(plotted, scale, [
    ...[own, solid(rivals), solid(market)].flat().map(({ value }) => value),
    ...solid(own).flatMap(({ range }) => range),
  ]);
  const [bottom, top] = [ticks[0], ticks[ticks.length - 1]];
  const slot = (PLOT.right - PLOT.left) / (last - first + 1);
  const x = (step: number) => round(PLOT.left + (step - first + 0.5) * slot);
  const y = (value: number) =>
    round(PLOT.bottom - Math.min(1, Math.max(0, (value - bottom) / (top - bottom))) * (PLOT.bottom - PLOT.top));
  const isStars = scale !== undefined && scale.high !== 1;
  const [noun, unit] = UNITS[plotted.measure];
  const shown = (value: number) => (isStars ? ratingText({ rating: value }, scale) : percent(value));

  const line = (kind: string, points: Point[]) => {
    // The dot at each point shows one that has no neighbour.
    const path = solid(points).map(({ step, value }, at) => `${at === 0 ? "M" : "L"}${x(step)} ${y(value)}h0`);
    return <path className={path.length === 1 ? `${kind} lone` : kind} d={path.join("")} />;
  };
  const mostCount = Math.max(...own.map(({ count }) => count));
  const width = round(Math.min(slot * 0.6, 14));
  const column = (kind: string, step: number, from: number, to: number) => (
    <rect
      className={kind}
      x={round(x(step) - width / 2)}
      y={round(from)}
      width={width}
      height={round(Math.max(1, to - from))}
      rx={1.5}
    />
  );
  const described = ({ period, value, range, count }: Point) =>
    `${periodText(period)}: ${shown(value)} from ${counted(count, noun)}, likely between ${shown(range[0])} and ${shown(range[1])}`;
  // The chosen period may take in only a part of the first and the last point.
  const within = (period: string) => {
    const [{ from = period, to = period } = {}, { first, last }] = [trend.period, parsePeriod(period)];
    return { from: parsePeriod(from).first > first ? from : period, to: parsePeriod(to).last < last ? to : period };
  };
  const feature = plotted.measure === "rating" ? undefined : plotted.feature;
  const dot = (point: Point) => {
    const { step, value, count, period } = point;
    const parts = (
      <g key={period}>
        <title>{described(point)}</title>
        <rect className="target" x={round(x(step) - slot / 2)} y={0} width={round(slot)} height={BARS.bottom} />
        <circle className={count >= SOLID ? "solid" : "faint"} cx={x(step)} cy={y(value)} r={slot < 8 ? 1.8 : 2.8} />
      </g>
    );
    if (feature && !trend.features.includes(feature)) return parts;
    return (
      <Evidence key={period} of={{ feature, ...within(period) }} label={described(point)}>
        {parts}
      </Evidence>
    );
  };
  const shifts = [...trend.shifts, ...trend.complaintShifts]
    .filter((shift) => shift.feature === plotted.feature && shift.measure === plotted.measure)
    .map(({ since }) => x(parsePeriod(since).first / months - 0.5))
    .filter((at) => at > PLOT.left && at < PLOT.right);
  const every = Math.ceil((last - first + 1) / MOST_LABELS);
  const labelled = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter(
    (step) => (step - first) % every === Math.floor((every - 1) / 2),
  );

  const title = measureName(plotted, trend);
  return (
    <figure className="trend-chart">
      <figcaption>
        <strong>{title}</strong> {unit}
      </figcaption>
      {/* biome-ignore lint/a11y/useSemanticElements: a picture that holds links has no element of its own */}
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="group" aria-label={`${title} by ${trend.per}`}>
        {ticks.map((tick) => (
          <g key={tick}>
            <path className="grid" d={`M${PLOT.left} ${y(tick)}H${PLOT.right}`} />
            <text className="end" x={PLOT.left - 5} y={y(tick) + 3}>
              {isStars ? tick : percent(tick)}
            </text>
          </g>
        ))}
        <text className="end" x={PLOT.left - 5} y={BARS.top + 8}>
          {whole(mostCount)}
        </text>
        {labelled.map((step) => (
          <text key={step} x={Math.min(x(step), WIDTH - LABEL_WIDTH / 2)} y={HEIGHT - 5}>
            {periodText(periodOf(step * months, trend.per), "short")}
          </text>
        ))}
        {own.map(({ step, range, count }) => (
          <g key={step}>
            {column("range", step, y(range[1]), y(range[0]))}
            {column("count", step, BARS.bottom - (count / mostCount) * (BARS.bottom - BARS.top), BARS.bottom)}
          </g>
        ))}
        {shifts.map((at) => (
          <path key={at} className="shift" d={`M${at} ${PLOT.top - 4}V${PLOT.bottom}`} />
        ))}
        {line("whole", market)}
        {line("theirs", rivals)}
        {line("ours", own)}
        {own.map(dot)}
      </svg>
    </figure>
  );
}

export function TrendKey({ trend: { subject, rivals } }: { trend: Trend }) {
  return (
    <ul className="trend-key">
      <li className="ours">{subject.name}</li>
      <li className="range">Its 95% range</li>
      {rivals.length > 0 && <li className="theirs">{rivals.length === 1 ? rivals[0].name : "Rivals"}</li>}
      <li className="whole">Market</li>
      <li className="shift">A shift</li>
      <li className="count">Reviews behind a point</li>
    </ul>
  );
}
