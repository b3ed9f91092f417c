import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

export interface Point {
  series: string;
  x: number;
  y: number;
}

export interface Chart {
  /** The file's name, without `.svg`. */
  name: string;
  title: string;
  x: string;
  y: string;
  logX?: boolean;
  logY?: boolean;
  /** Shares that add up to 1, drawn as stacked bars. */
  stacked?: boolean;
}

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const PANEL_WIDTH = 200;
const LEGEND_CHARACTER = 7;

const plain = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** A panel for each market, side by side, as one SVG document. */
export function drawChart(chart: Chart, points: (Point & { market: string })[]): string {
  const data = points.filter(({ y }) => !chart.logY || y > 0);
  const [markets, series] = (["market", "series"] as const).map((key) => [...new Set(data.map((point) => point[key]))]);
  const xs = [...new Set(data.map(({ x }) => x))].sort((a, b) => a - b);
  const channels = { x: "x", y: "y", fx: "market" };
  // Plot's own titles and legends are HTML, which an SVG file cannot hold.
  const heading = (text: string, options: Plot.TextOptions) =>
    Plot.text([text], { fx: () => markets[0], frameAnchor: "top-left", ...options });
  const legend = series.map((name, at) => {
    const dx = series.slice(0, at).reduce((width, earlier) => width + LEGEND_CHARACTER * (earlier.length + 4), -50);
    return heading(`■ ${name}`, { dx, dy: -58, fill: COLOURS[at] });
  });

  const svg = Plot.plot({
    document: parseHTML("<!doctype html><html></html>").document,
    width: 90 + PANEL_WIDTH * Math.max(3, markets.length),
    height: 340,
    marginTop: 90,
    marginLeft: 60,
    marginBottom: 45,
    ariaLabel: chart.title,
    fx: { domain: markets, label: null, padding: 0.15 },
    x: {
      label: chart.x,
      labelAnchor: "center",
      labelArrow: false,
      type: chart.stacked ? "band" : chart.logX ? "log" : "linear",
      ticks: xs.length <= 8 ? xs : [100, 1000, 10_000],
      tickFormat: plain,
    },
    y: {
      label: chart.y,
      labelAnchor: "center",
      labelArrow: false,
      grid: true,
      nice: true,
      ...(chart.logY ? { type: "log", ticks: 4, tickFormat: "~g" } : { zero: true }),
    },
    color: { domain: series, range: COLOURS },
    marks: [
      heading(chart.title, { dx: -50, dy: -82, fontSize: 15, fontWeight: "bold" }),
      ...legend,
      chart.stacked
        ? Plot.barY(data, { ...channels, fill: "series" })
        : Plot.line(data, { ...channels, stroke: "series", marker: "dot" }),
    ],
  });
  svg.setAttribute("style", "background: white; color: #222; font-size: 12px");
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${svg.outerHTML.replace(/(\.\d\d)\d{4,}/g, "$1")}\n`;
}
