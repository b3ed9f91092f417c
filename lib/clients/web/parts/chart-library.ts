import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
} from "chart.js";
import type { Palette } from "./palette.ts";

Chart.register(BarController, LineController, ScatterController, BarElement, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Tooltip);

export function draw(canvas: HTMLCanvasElement, configuration: ChartConfiguration, palette: Palette): Chart {
  const { defaults } = Chart;
  Object.assign(defaults, { color: palette.muted, borderColor: palette.line });
  Object.assign(defaults, { animation: false, maintainAspectRatio: false, locale: "en-GB" });
  defaults.font.family = getComputedStyle(canvas).fontFamily;
  Object.assign(defaults.plugins.tooltip, { displayColors: false, padding: 10 });
  return new Chart(canvas, configuration);
}
