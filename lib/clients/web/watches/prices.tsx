import { useMemo, useState } from "react";
import { capital, signedPercent } from "../../../core/wording.ts";
import { availabilityInWords, perPeriod } from "../../../watches/service/reports/wording.ts";
import type { PriceSeries, Watch } from "../../../watches/service/schemas.ts";
import { useKeptParam, useParams } from "../address.ts";
import { Input } from "../parts/controls.tsx";
import { NextPage, OutsideLink } from "../parts/lists.tsx";
import { Badge, Card, Heading, numbered } from "../parts/page.tsx";
import { usePages } from "../parts/queries.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { useThrottled } from "../parts/throttle.ts";
import { dateText, timeText } from "../words.ts";
import { OurPrice } from "./our-price.tsx";
import { PriceChart } from "./price-chart.tsx";
import { OtherAmounts, UnreadPrices } from "./price-picks.tsx";
import { money, pageName } from "./wording.ts";

function Offer({ series, watch }: { series: PriceSeries; watch: Watch }) {
  const [isQuestioned, setQuestioned] = useState(false);
  const { name, sku, siteName, url, currency, period, state, seenAt, points } = series;
  const lines = useMemo(() => [{ points, seenAt }], [points, seenAt]);
  const priced = points.flatMap(({ at, price }) => (price === undefined ? [] : { at, price }));
  const now = priced.at(-1)?.price;
  const lastOther = priced.findLastIndex(({ price }) => price !== now);
  const [before, move] = [priced[lastOther], priced[lastOther + 1]];
  const { availability } = points[points.length - 1];
  return (
    <Card
      title={name ?? sku ?? pageName(series)}
      lead={<OutsideLink url={url}>{siteName}</OutsideLink>}
      actions={
        <>
          {state === "withdrawn" && <Badge tone="warn">No longer listed</Badge>}
          {state === "unseen" && <Badge tone="warn">As of {timeText(seenAt)}</Badge>}
          {state !== "withdrawn" && availability && <Badge>{capital(availabilityInWords(availability))}</Badge>}
          {before?.price > 0 && (
            <Badge tone="warn">
              {signedPercent(move.price / before.price - 1)} on {dateText(move.at)}
            </Badge>
          )}
          {now !== undefined && (
            <span className={state === "listed" ? "figure" : "figure muted"}>
              {money(now, currency)}
              {perPeriod(period)}
            </span>
          )}
        </>
      }
    >
      {state === "withdrawn" ? <small>Last seen {timeText(seenAt)}</small> : <OurPrice theirs={now} {...series} />}
      {series.markedPrice !== undefined && (
        <small>Visitors see this price, but the page’s markup says {money(series.markedPrice, currency)}.</small>
      )}
      {before && (
        <PriceChart lines={lines} currency={currency} summary="The price over time. Each change is listed below." />
      )}
      {points.length === 1 ? (
        state === "listed" && <small>Unchanged since {dateText(points[0].at)}</small>
      ) : (
        <details>
          <summary>Every change</summary>
          <ul className="rows">
            {points.toReversed().map((point) => (
              <li key={point.at}>
                <div>{timeText(point.at)}</div>
                <span className="muted">{point.availability && availabilityInWords(point.availability)}</span>
                <strong>{point.price !== undefined && money(point.price, currency)}</strong>
              </li>
            ))}
          </ul>
        </details>
      )}
      {state === "listed" && (
        <details onToggle={({ currentTarget }) => setQuestioned(currentTarget.open)}>
          <summary>Wrong price?</summary>
          {isQuestioned && <OtherAmounts watch={watch} url={url} />}
        </details>
      )}
    </Card>
  );
}

export function Prices({ watch }: { watch: Watch }) {
  const [typed, setTyped] = useState(useParams().get("q") ?? "");
  const q = useThrottled(typed.trim(), 400);
  useKeptParam("q", q);
  const query = usePages(
    "GET /v1/watches/{watch}/prices",
    { watch: watch.name, query: { q, limit: 20 } },
    watch.lastRun?.id,
  );
  return (
    <>
      <Heading
        title="Their prices"
        lead="The prices that your rivals’ pages publish, with the latest moves first."
        actions={
          <Input
            label="Find a price"
            hideLabel
            placeholder="Find a price"
            type="search"
            value={typed}
            onChange={setTyped}
          />
        }
      />
      <div className="stack">
        {!q && <UnreadPrices watch={watch} />}
        <Loaded query={query}>
          {({ pages }) =>
            pages[0].total === 0 ? (
              <Empty title={q ? "No price has that name" : "No prices found"}>
                {!q &&
                  "Prices show here after a check that finds some. One that Compset is not sure of shows as an edit instead."}
              </Empty>
            ) : (
              <div className="stack">
                {numbered(pages.flatMap(({ prices }) => prices)).map(([key, series]) => (
                  <Offer key={key} series={series} watch={watch} />
                ))}
                <NextPage query={query} />
              </div>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
