import type { ChartConfiguration } from "chart.js";
import { useCallback } from "react";
import { Chart } from "../parts/chart.tsx";
import type { Palette } from "../parts/palette.ts";
import { dateText, timeText } from "../words.ts";
import { money } from "./wording.ts";

const TWO_LABELS_PX = 280;
const DAY_MS = 24 * 3600_000;

export interface PriceLine {
  /** Lines that have one get a legend. */
  label?: string;
  isOurs?: boolean;
  points: { at: string; price?: number }[];
  seenAt: string;
}

interface PriceChartProps {
  /** The chart is drawn anew when this is another array. */
  lines: PriceLine[];
  currency?: string;
  summary: string;
  height?: number;
}

/** Prices over time. Each holds until the next. */
export function PriceChart({ lines, currency, summary, height = 170 }: PriceChartProps) {
  const configure = useCallback(
    (palette: Palette): ChartConfiguration => {
      const data = lines.map(({ points }) =>
        points.flatMap(({ at, price }) => (price === undefined ? [] : [{ x: Date.parse(at), y: price }])),
      );
      const times = data.flat().map(({ x }) => x);
      const [first, last] = [Math.min(...times), Math.max(...times)];
      // The last price gets a stretch of line even if it was first seen in the last check.
      const end = Math.max(...lines.map(({ seenAt }) => Date.parse(seenAt)), last + (last - first) / 8 + 1);
      const tick = (at: string | number) => (end - first > 3 * DAY_MS ? dateText(Number(at)) : timeText(Number(at)));
      return {
        type: "line",
        data: {
          datasets: lines.map(({ label, isOurs }, at) => ({
            label,
            data: [...data[at], ...data[at].slice(-1).map(({ y }) => ({ x: end, y }))],
            stepped: true,
            clip: false,
            borderColor: isOurs ? palette.accent : palette.rival,
            backgroundColor: isOurs ? palette.accent : palette.rival,
            borderDash: isOurs ? [6, 4] : [],
            borderWidth: 2,
            pointRadius: [...data[at].map(() => 3.5), 0],
          })),
        },
        options: {
          interaction: { mode: "nearest", intersect: false },
          scales: {
            x: {
              type: "linear",
              min: first,
              max: end,
              grid: { display: false },
              afterBuildTicks(axis) {
                const apart = (axis.chart.width * (last - first)) / (end - first);
                axis.ticks = (apart < TWO_LABELS_PX ? [last] : [first, last]).map((value) => ({ value }));
              },
              ticks: { align: "inner", maxRotation: 0, callback: tick },
            },
            y: {
              grace: "20%",
              border: { display: false },
              ticks: { maxTicksLimit: 4, callback: (price) => money(Number(price), currency) },
            },
          },
          plugins: {
            tooltip: {
              filter: ({ datasetIndex, dataIndex }) => dataIndex < data[datasetIndex].length,
              callbacks: {
                title: ([point]) => (point ? timeText(data[point.datasetIndex][point.dataIndex].x) : ""),
                label: ({ datasetIndex, dataIndex }) => money(data[datasetIndex][dataIndex].y, currency),
              },
            },
          },
        },
      };
    },
    [lines, currency],
  );
  return (
    <>
      <Chart height={height} configure={configure} summary={summary} />
      {lines[0].label && (
        <p className="price-legend">
          {lines.map(({ label, isOurs }) => (
            <span key={label} className={isOurs ? "ours" : undefined}>
              {label}
            </span>
          ))}
        </p>
      )}
    </>
  );
}
