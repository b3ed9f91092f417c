import { shiftList } from "../../../markets/insights/brief/page.ts";
import { plainTag, tag } from "../../../markets/insights/markup.ts";
import type { Per } from "../../../markets/insights/periods.ts";
import type { Shift, Trend } from "../../../markets/insights/schemas.ts";
import { type Plotted, plottedOf, trendChart, trendKey } from "../../../markets/insights/trend-chart.ts";
import { NOTHING_MOVED, stillText } from "../../../markets/insights/wording.ts";
import { setParams, useParams } from "../address.ts";
import { useAnswer } from "../markets/market.ts";
import { Select } from "../parts/controls.tsx";
import { LongList } from "../parts/lists.tsx";
import { Card, Notes } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";
import { Drawn } from "./drawn.tsx";
import { useComparison, useEvidenceLink } from "./question.ts";

const PERS = [
  ["month", "By month"],
  ["quarter", "By quarter"],
  ["year", "By year"],
] as const;

/** The stars, and then each topic, the most mentioned first. */
function allPlotted({ features, periods, shifts, complaintShifts }: Trend): Plotted[] {
  const sum = (feature: string, count: "mentions" | "positive") =>
    periods.reduce((total, period) => total + period.features[feature][count], 0);
  const topics = features
    .map((feature) => ({ feature, mentions: sum(feature, "mentions"), positive: sum(feature, "positive") }))
    .filter(({ mentions }) => mentions > 0)
    .sort((a, b) => b.mentions - a.mentions)
    .map(
      (topic) => [...complaintShifts, ...shifts].find(({ feature }) => feature === topic.feature) ?? plottedOf(topic),
    );
  return [{ feature: "rating", measure: "rating" }, ...topics];
}

function Shifts({
  title,
  shifts,
  scale,
  still,
}: {
  title: string;
  shifts: (Shift & { item?: { id: string; name: string } })[];
  scale: Trend["scale"];
  /** What to say if nothing moved. */
  still: string;
}) {
  const link = useEvidenceLink();
  const evidence = ({ feature, measure, better, after, item }: (typeof shifts)[number]) => {
    const polarity = better ? "positive" : "negative";
    const href = link({
      item: item?.id,
      feature: measure === "rating" ? undefined : feature,
      polarity,
      from: after.from,
      to: after.to,
    });
    return [" ", tag("a", { href }, "Read them")];
  };
  return (
    <Card title={title} lead={shifts.length === 0 && still}>
      <LongList entries={shifts} first={4}>
        {(shown) => shown.length > 0 && <Drawn markup={shiftList(shown, scale, evidence)} />}
      </LongList>
    </Card>
  );
}

export function Trends() {
  const per = (useParams().get("per") ?? undefined) as Per | undefined;
  const link = useEvidenceLink();
  const query = useAnswer("trend", { ...useComparison(), per, with: ["rival-shifts"] });
  return (
    <Loaded query={query}>
      {(trend) => {
        if (trend.periods.length === 0) return <Notes notes={trend.notes} />;
        const charts = allPlotted(trend).map((plotted) => {
          const feature = plotted.measure === "rating" ? undefined : plotted.feature;
          return trendChart(trend, plotted, { link: (period) => link({ feature, from: period, to: period }) });
        });
        const own = [...trend.shifts, ...trend.complaintShifts].sort((a, b) => b.since.localeCompare(a.since));
        return (
          <>
            <Card
              title="Over time"
              lead="Click a point for the sentences behind it. A hollow one rests on fewer than five reviews."
              actions={
                <Select
                  label="Period"
                  hideLabel
                  value={trend.per}
                  options={PERS}
                  onChange={(next) => setParams({ per: next })}
                />
              }
            >
              <Drawn markup={trendKey(trend)} />
              <Drawn markup={plainTag("div.trend-charts", charts)} />
              <Notes notes={trend.notes} />
            </Card>
            <div className="pair">
              <Shifts title="What moved for you" shifts={own} scale={trend.scale} still={stillText(trend)} />
              <Shifts
                title="What moved for rivals"
                shifts={trend.rivalShifts ?? []}
                scale={trend.scale}
                still={NOTHING_MOVED}
              />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
