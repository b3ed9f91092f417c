import type { Per } from "../../../markets/insights/periods.ts";
import type { Trend } from "../../../markets/insights/schemas.ts";
import { type ListedShift, ShiftList } from "../../../markets/insights/views/shift-list.tsx";
import { plottedOf, TrendChart, TrendKey } from "../../../markets/insights/views/trend-chart.tsx";
import { type Measured, NOTHING_MOVED, stillText } from "../../../markets/insights/wording.ts";
import { setParams, useParams } from "../address.ts";
import { useAnswer } from "../markets/market.ts";
import { Select } from "../parts/controls.tsx";
import { LongList } from "../parts/lists.tsx";
import { Card, Notes } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";
import { useComparison } from "./question.ts";

const PERS = [
  ["month", "By month"],
  ["quarter", "By quarter"],
  ["year", "By year"],
] as const;

/** The stars, the marks, and then each topic, the most mentioned first. */
function allPlotted({ features, markScales, periods, shifts, complaintShifts }: Trend): Measured[] {
  const sum = (feature: string, count: "mentions" | "positive") =>
    periods.reduce((total, period) => total + period.features[feature][count], 0);
  const topics = features
    .map((feature) => ({ feature, mentions: sum(feature, "mentions"), positive: sum(feature, "positive") }))
    .filter(({ mentions }) => mentions > 0)
    .sort((a, b) => b.mentions - a.mentions)
    .map(
      (topic) =>
        [...complaintShifts, ...shifts].find(
          ({ feature, measure }) => feature === topic.feature && measure !== "mark",
        ) ?? plottedOf(topic),
    );
  const marks = Object.keys(markScales).map((feature): Measured => ({ feature, measure: "mark" }));
  return [{ feature: "rating", measure: "rating" }, ...marks, ...topics];
}

/** `still` is what to say if nothing moved. */
function Shifts({
  title,
  shifts,
  trend,
  still,
}: {
  title: string;
  shifts: ListedShift[];
  trend: Trend;
  still: string;
}) {
  return (
    <Card title={title} lead={shifts.length === 0 && still}>
      <LongList entries={shifts} first={4}>
        {(shown) => shown.length > 0 && <ShiftList shifts={shown} trend={trend} />}
      </LongList>
    </Card>
  );
}

export function Trends() {
  const per = (useParams().get("per") ?? undefined) as Per | undefined;
  const query = useAnswer("trend", { ...useComparison(), per, with: ["rival-shifts"] });
  return (
    <Loaded query={query}>
      {(trend) => {
        if (trend.periods.length === 0) return <Notes notes={trend.notes} />;
        const own = [...trend.shifts, ...trend.complaintShifts].sort((a, b) => b.since.localeCompare(a.since));
        return (
          <>
            <Card
              title="Over time"
              lead="Click a point for the sentences behind it. A hollow one rests on fewer than five reviews."
              actions={
                <Select
                  label="Length of a period"
                  hideLabel
                  value={trend.per}
                  options={PERS}
                  onChange={(next) => setParams({ per: next })}
                />
              }
            >
              <TrendKey trend={trend} />
              <div className="trend-charts">
                {allPlotted(trend).map((plotted) => (
                  <TrendChart key={`${plotted.measure} ${plotted.feature}`} trend={trend} plotted={plotted} />
                ))}
              </div>
              <Notes notes={trend.notes} />
            </Card>
            <div className="pair">
              <Shifts title="What moved for you" shifts={own} trend={trend} still={stillText(trend)} />
              <Shifts
                title="What moved for rivals"
                shifts={trend.rivalShifts ?? []}
                trend={trend}
                still={NOTHING_MOVED}
              />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
