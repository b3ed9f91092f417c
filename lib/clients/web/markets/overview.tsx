import type { ChartConfiguration } from "chart.js";
import { useCallback } from "react";
import type { SegmentsReply } from "../../../api/answers/schemas.ts";
import { capital, counted, listed, percent, whole } from "../../../core/wording.ts";
import type { MarketReport } from "../../../markets/indexing/report.ts";
import { languagesText } from "../../../markets/insights/wording.ts";
import { Chart } from "../parts/chart.tsx";
import { Bars, Stat } from "../parts/figures.tsx";
import { LongList } from "../parts/lists.tsx";
import { Badge, Card, Heading, Notes } from "../parts/page.tsx";
import type { Palette } from "../parts/palette.ts";
import { Loaded } from "../parts/states.tsx";
import { EnoughReviews } from "./enough-reviews.tsx";
import { Export } from "./export.tsx";
import { useAnswer, useMarket } from "./market.ts";
import { APPROXIMATE, FACTOR_LABELS, groupNames, needText } from "./wording.tsx";

function Demand({ answer: { needs, segments } }: { answer: SegmentsReply }) {
  const market = useMarket();
  const always = market.features.filter((feature) => feature.always).map(({ name }) => name);
  const asked = needs.filter(({ need }) => !always.includes(need));
  const { note, nameOf } = groupNames(segments, market);
  return (
    <div className="pair">
      <Card
        title="What customers ask for"
        lead={`The share who bring each one up.${always.length > 0 ? ` Everyone is taken to care about ${listed(always.map(market.labelOf))}.` : ""}`}
      >
        <LongList entries={asked} first={12}>
          {(shown) => (
            <Bars bars={shown.map(({ need, share }) => ({ name: capital(needText(need, market)), share }))} />
          )}
        </LongList>
      </Card>
      <Card title="The largest groups of customers" lead={`Each group asks for the same things. ${note ?? ""}`}>
        <LongList entries={segments} first={12}>
          {(shown) => <Bars bars={shown.map((group) => ({ name: nameOf(group.needs), share: group.share }))} />}
        </LongList>
      </Card>
    </div>
  );
}

function Layers({ layers: { count, sizes } }: Pick<MarketReport, "layers">) {
  const { noun, nouns, items } = useMarket();
  const configure = useCallback(
    (palette: Palette): ChartConfiguration => ({
      type: "bar",
      data: {
        labels: sizes.map((_, at) => (at === 0 ? "Top tier" : `Tier ${at + 1}`)),
        datasets: [
          {
            data: sizes,
            backgroundColor: sizes.map((_, at) => (at === 0 ? palette.accent : palette.other)),
            borderRadius: 4,
            maxBarThickness: 28,
          },
        ],
      },
      options: {
        indexAxis: "y",
        scales: {
          x: {
            border: { display: false },
            ticks: { precision: 0, maxTicksLimit: 6 },
            title: { display: true, text: capital(nouns) },
          },
          y: { grid: { display: false } },
        },
      },
    }),
    [sizes, noun],
  );
  return (
    <Card
      title="The pecking order"
      lead={`No rival beats a top-tier ${noun} on everything. Each one lower down is matched or beaten on everything by one in the tier above.`}
    >
      <p>
        <strong>{percent(sizes[0] / items)}</strong> of {nouns} are in the top tier. There {count === 1 ? "is" : "are"}{" "}
        {counted(count, "tier")}
        {sizes.length < count && `, and the first ${sizes.length} are shown`}.
      </p>
      <Chart
        height={Math.max(220, 60 + 24 * sizes.length)}
        configure={configure}
        summary={`${capital(nouns)} in each tier, from the top: ${sizes.map(whole).join("; ")}.`}
      />
    </Card>
  );
}

function Customers() {
  return <Loaded query={useAnswer("segments", { limit: 200 })}>{(answer) => <Demand answer={answer} />}</Loaded>;
}

function Factors({ selfCheck }: Pick<MarketReport, "selfCheck">) {
  const { factors } = useMarket();
  if (factors.length === 0) return null;
  return (
    <Card title="How closest rivals are found" lead="Each can be weighed or dropped in the market’s settings.">
      <ul className="rows">
        {factors.map(({ factor, text, weight }) => (
          <li key={factor}>
            <div>
              {FACTOR_LABELS[factor]}
              <small>{capital(text)}</small>
            </div>
            {weight !== 1 && <Badge>× {Number(weight.toFixed(2))}</Badge>}
          </li>
        ))}
      </ul>
      <Notes notes={[selfCheck?.message]} />
    </Card>
  );
}

export function Overview({ report }: { report: MarketReport }) {
  const { nouns, approximate, hasSegments, notes } = useMarket();
  return (
    <>
      <Heading title="The market" lead="What its customers want, and how its contenders stack up." />
      <div className="stats">
        <Stat name={capital(nouns)} value={whole(report.items)} />
        {report.reviews > 0 && <Stat name="Reviews" value={whole(report.reviews)} />}
        {hasSegments && <Stat name="Customers heard from" value={whole(report.customers)} />}
        {hasSegments && <Stat name="Groups with the same needs" value={whole(report.segments)} />}
      </div>
      <Notes notes={[...notes, approximate && APPROXIMATE, languagesText(report.languages)]} />
      {hasSegments && <Customers />}
      <div className="cards">
        <Factors selfCheck={report.selfCheck} />
        {hasSegments && <Layers layers={report.layers} />}
        <Export />
        {hasSegments && <EnoughReviews report={report} />}
      </div>
    </>
  );
}
