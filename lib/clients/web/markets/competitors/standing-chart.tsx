import type { ChartConfiguration } from "chart.js";
import { useCallback, useMemo } from "react";
import { navigate } from "wouter/use-browser-location";
import type { CompetitorsReply } from "../../../../api/answers/schemas.ts";
import { capital, percent } from "../../../../core/wording.ts";
import { formatNumber } from "../../../../markets/engine/format.ts";
import { setParams, useParams } from "../../address.ts";
import { Chart } from "../../parts/chart.tsx";
import { type Option, Select } from "../../parts/controls.tsx";
import { Card } from "../../parts/page.tsx";
import type { Palette } from "../../parts/palette.ts";
import { type OpenedMarket, useMarket } from "../market.ts";
import { useLinks } from "../view-state.ts";
import { valueFor } from "../wording.tsx";
import { pointNames } from "./point-names.ts";

type Plotted = CompetitorsReply["item"];

interface Axis {
  key: string;
  title: string;
  of(item: Plotted): number;
  show(value: number): string;
  most?: number;
}

/** Leaves room around the points, but none below zero or above the whole. */
function bounds(values: number[], most = Number.POSITIVE_INFINITY) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low || Math.abs(high) || 1) * 0.08;
  return { suggestedMin: low < 0 ? low - room : Math.max(0, low - room), suggestedMax: Math.min(most, high + room) };
}

/** No feature's name holds an equals sign, so these keys are free. */
const REACH: Axis = {
  key: "=reach",
  title: "Customers it can serve",
  of: ({ reach = 0 }) => reach,
  show: percent,
  most: 1,
};
const REVIEWS: Axis = { key: "=reviews", title: "Number of reviews", of: ({ reviews }) => reviews, show: formatNumber };

function axesOf({ features, definition, hasSegments }: OpenedMarket): Axis[] {
  const scaled = features.filter(({ type }) => type === "numeric" || type === "opinion");
  const axes = scaled.map(
    ({ name, label, type, unit }): Axis => ({
      key: name,
      title: capital(label),
      most: type === "opinion" ? 1 : undefined,
      of: ({ values }) => Number(valueFor(values, name)?.value),
      show: (value) => (type === "opinion" ? `${Math.round(value * 100)}/100` : formatNumber(value, unit)),
    }),
  );
  return [...axes, ...(definition.reviews ? [REVIEWS] : []), ...(hasSegments ? [REACH] : [])];
}

interface Lists {
  closest: CompetitorsReply;
  takers?: CompetitorsReply;
}

export function StandingChart(lists: Lists) {
  const market = useMarket();
  const axes = useMemo(() => axesOf(market), [market]);
  return axes.length < 2 ? null : <Scatter {...lists} axes={axes} />;
}

function Scatter({ closest, takers, axes }: Lists & { axes: Axis[] }) {
  const market = useMarket();
  const params = useParams();
  const x = axes.find(({ key }) => key === (params.get("x") ?? market.price)) ?? axes[0];
  const y = axes.find(({ key }) => key === params.get("y")) ?? axes.findLast((axis) => axis !== x) ?? x;
  const versus = useLinks()("versus", { rival: undefined });

  const configure = useCallback(
    (palette: Palette): ChartConfiguration => {
      const others = takers?.competitors.filter(({ id }) => !closest.competitors.some((rival) => rival.id === id));
      const items: Plotted[] = [closest.item, ...closest.competitors, ...(others ?? [])];
      const colours = items.map((_, at) => {
        if (at === 0) return palette.accent;
        return at <= closest.competitors.length ? palette.rival : palette.other;
      });
      const isEstimate = ({ estimates }: Plotted, ...on: Axis[]) => on.some(({ key }) => estimates.includes(key));
      const said = (item: Plotted, axis: Axis) =>
        `${axis.title}: ${axis.show(axis.of(item))}${isEstimate(item, axis) ? " (estimate)" : ""}`;
      const scale = ({ title, show, of, most }: Axis) => ({
        ...bounds(items.map(of), most),
        border: { display: false },
        title: { display: true, text: title },
        ticks: { maxTicksLimit: 6, callback: (value: string | number) => show(Number(value)) },
      });
      return {
        type: "scatter",
        data: {
          datasets: [
            {
              data: items.map((item) => ({ x: x.of(item), y: y.of(item) })),
              pointBorderColor: colours,
              pointBackgroundColor: items.map((item, at) => (isEstimate(item, x, y) ? palette.surface : colours[at])),
              pointBorderWidth: 2,
              clip: false,
              pointRadius: items.map((_, at) => (at === 0 ? 8 : 4.5)),
              pointHoverRadius: 8,
              pointHitRadius: 6,
            },
          ],
        },
        options: {
          scales: { x: scale(x), y: scale(y) },
          onClick: (_, [point]) =>
            point?.index > 0 && navigate(`${versus}&rival=${encodeURIComponent(items[point.index].id)}`),
          plugins: {
            tooltip: {
              callbacks: {
                title: () => "",
                label: ({ dataIndex }) => [items[dataIndex].name, said(items[dataIndex], x), said(items[dataIndex], y)],
              },
            },
          },
        },
        plugins: [
          pointNames(["You", ...items.slice(1).map(({ name }) => name)], {
            first: palette.accent,
            rest: palette.muted,
          }),
        ],
      };
    },
    [closest, takers, x, y, versus],
  );

  const options = axes.map(({ key, title }): Option => [key, title]);
  const { item } = closest;
  return (
    <Card
      title="Where you stand"
      actions={
        <>
          <Select
            label="Up the side"
            hideLabel
            value={y.key}
            options={options}
            onChange={(key) => setParams({ y: key })}
          />
          <span className="muted">by</span>
          <Select
            label="Along the bottom"
            hideLabel
            value={x.key}
            options={options}
            onChange={(key) => setParams({ x: key })}
          />
        </>
      }
    >
      <Chart
        configure={configure}
        summary={`You among your rivals. ${x.title}: ${x.show(x.of(item))}. ${y.title}: ${y.show(y.of(item))}.`}
      />
      <ul className="legend">
        <li className="you">You</li>
        <li className="closest">Closest rivals</li>
        {takers && <li className="takers">Others who can take your customers</li>}
        <li className="hollow">Estimate</li>
      </ul>
    </Card>
  );
}
