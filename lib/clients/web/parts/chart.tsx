import type { ChartConfiguration } from "chart.js";
import { useEffect, useRef, useState } from "react";
import { type Palette, paletteOf } from "./palette.ts";
import { theme } from "./theme.ts";

interface ChartProps {
  /** What the picture shows, for those who cannot see it. */
  summary: string;
  /** The chart is drawn anew when this is another function. */
  configure(palette: Palette): ChartConfiguration;
  height?: number;
}

export function Chart({ summary, configure, height = 330 }: ChartProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [library, setLibrary] = useState<typeof import("./chart-library.ts") | "failed">();
  const scheme = theme.use();
  useEffect(() => {
    import("./chart-library.ts").then(setLibrary, () => setLibrary("failed"));
  }, []);
  useEffect(() => {
    if (!canvas.current || typeof library !== "object") return;
    canvas.current.style.colorScheme = scheme;
    const palette = paletteOf(canvas.current);
    const chart = library.draw(canvas.current, configure(palette), palette);
    return () => chart.destroy();
  }, [library, configure, scheme]);
  if (library === "failed") return <p className="muted">The chart did not load. {summary}</p>;
  return (
    <div className="chart" style={{ height }}>
      <canvas ref={canvas} role="img" aria-label={summary} />
    </div>
  );
}
