import type { Plugin } from "chart.js";

type Box = [left: number, top: number, width: number, height: number];

const LINE = 14;
const GAP = 10;
const LONGEST = 24;

const overlap = (a: Box, b: Box): boolean =>
  a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/** Writes names beside the first data set's points, in order, wherever one covers no other name or point. */
export function pointNames(names: readonly string[], colours: { first: string; rest: string }): Plugin {
  return {
    id: "point-names",
    afterDatasetsDraw(chart) {
      const { ctx, chartArea, canvas } = chart;
      const points = chart.getDatasetMeta(0).data;
      const taken = points.map(({ x, y }): Box => [x - 9, y - 6, 18, 12]);
      const family = getComputedStyle(canvas).fontFamily;
      ctx.save();
      ctx.textBaseline = "top";
      for (const [at, { x, y }] of points.entries()) {
        const name = names[at].length > LONGEST ? `${names[at].slice(0, LONGEST - 1)}…` : names[at];
        ctx.font = `${at === 0 ? "700 13px" : "12px"} ${family}`;
        ctx.fillStyle = at === 0 ? colours.first : colours.rest;
        const { width } = ctx.measureText(name);
        const gap = at === 0 ? GAP + 3 : GAP;
        const places: Box[] = [
          [x + gap, y - LINE / 2 + 1, width, LINE],
          [x - gap - width, y - LINE / 2 + 1, width, LINE],
          [x - width / 2, y - gap - LINE + 2, width, LINE],
          [x - width / 2, y + gap, width, LINE],
        ];
        const inside = places.filter(
          ([left, top]) =>
            left >= chartArea.left && left + width <= chart.width && top >= 0 && top + LINE <= chartArea.bottom,
        );
        const free = inside.find((box) => !taken.some((other) => overlap(box, other)));
        const place = free ?? (at === 0 ? inside[0] : undefined);
        if (!place) continue;
        taken.push(place);
        ctx.fillText(name, place[0], place[1]);
      }
      ctx.restore();
    },
  };
}
