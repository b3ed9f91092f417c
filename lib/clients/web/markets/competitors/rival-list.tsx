import type { ReactNode } from "react";
import { Link } from "wouter";
import type { CompetitorsReply, WhatIfReply } from "../../../../api/answers/schemas.ts";
import { capital, counted, percent, sampledPercent } from "../../../../core/wording.ts";
import type { Competitor } from "../../../../markets/engine/schemas/answers.ts";
import type { Value } from "../../../../markets/engine/schemas/items.ts";
import { Meter } from "../../parts/figures.tsx";
import { Empty } from "../../parts/states.tsx";
import { type OpenedMarket, useMarket } from "../market.ts";
import { useLinks } from "../view-state.ts";
import { Estimates, ofMarket, reviewCount, ValueText, valueFor } from "../wording.tsx";

/** A smaller lead, on the model's scale of 0 to 1, is not worth a mention. */
const NOTABLE_LEAD = 0.05;

/** The two features on which a rival's lead matters to the most customers. */
function leadsOf({ values }: Competitor, own: Value[] | undefined, { features }: OpenedMarket): string[] {
  return features
    .flatMap(({ name, label, type, share }) => {
      const [theirs, ours] = [valueFor(values, name), valueFor(own, name)];
      if (type === "categorical" || !theirs || !ours || theirs.estimate || ours.estimate) return [];
      const lead = theirs.score - ours.score;
      return lead >= NOTABLE_LEAD && share > 0 ? [{ label, weight: lead * share }] : [];
    })
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 2)
    .map(({ label }) => label);
}

type Answer = CompetitorsReply | WhatIfReply;

function Measure({ rival, answer: { by, standing } }: { rival: Competitor; answer: Answer }) {
  const market = useMarket();
  const isAlike = by !== "overlap";
  const share = { closest: rival.alike, "head-to-head": rival.headToHead, overlap: rival.contested }[by] ?? 0;
  const usual = { closest: undefined, "head-to-head": standing?.usual.headToHead, overlap: standing?.usual.contested }[
    by
  ];
  const above = isAlike ? rival.closerThan : rival.contestsMoreThan;
  return (
    <div className="measure">
      <span>
        <strong>{isAlike ? sampledPercent(share) : percent(share)}</strong> {isAlike ? "alike" : "of your customers"}
      </span>
      <Meter value={share} usual={usual} />
      {above !== undefined && by !== "closest" && (
        <small>
          {isAlike ? "closer" : "more"} than {ofMarket(above, market)}
        </small>
      )}
    </div>
  );
}

function Variants({ variants }: Pick<Competitor, "variants">) {
  if (!variants?.count) return null;
  return (
    <span title={variants.items.map(({ name }) => name).join("\n")}>and {counted(variants.count, "variant")}</span>
  );
}

interface RivalListProps {
  answer: Answer;
  /** What stands at the end of a rival's row. */
  extra?(rival: Competitor, at: number): ReactNode;
}

export function RivalList({ answer, extra }: RivalListProps) {
  const market = useMarket();
  const link = useLinks();
  const { item, competitors, standing, by } = answer;
  const hasUnit = market.features.some(({ name, unit }) => name === market.price && unit);
  if (competitors.length === 0) {
    return (
      <Empty title="No rivals found">
        {by === "closest" && `No other ${market.noun} counts as a rival here.`}
        {by !== "closest" &&
          (item.reach === 0
            ? "As it stands, it meets no customer’s needs."
            : "Nothing that counts as a rival serves the same customers.")}
      </Empty>
    );
  }
  return (
    <>
      <ol className={`rivals ${by}`}>
        {competitors.map((rival, at) => {
          const price = valueFor(rival.values, market.price);
          const leads = leadsOf(rival, item.values, market);
          const original = competitors.findIndex(({ id }) => id === rival.variantOf);
          const reviews = reviewCount(rival, market);
          const href = item.id === null ? link("", { item: rival.id }) : link("versus", { rival: rival.id });
          return (
            <li key={rival.id}>
              <span className="rank">{at + 1}</span>
              <div>
                <Link href={href} className="clamped" title={rival.name}>
                  {rival.name}
                </Link>
                <small className="facts">
                  {rival.brand && <span>{rival.brand}</span>}
                  {price && (
                    <span>
                      {!hasUnit && `${market.labelOf(price.feature)} `}
                      <ValueText value={price} />
                    </span>
                  )}
                  {reviews && <span>{reviews}</span>}
                  <Estimates item={rival} />
                  {original >= 0 && <span>a variant of no. {original + 1}</span>}
                  <Variants variants={rival.variants} />
                  {!rival.why && leads.length > 0 && <span>ahead on {leads.join(", ")}</span>}
                </small>
                {rival.why && <small className="why">{capital(rival.why)}</small>}
              </div>
              <Measure rival={rival} answer={answer} />
              {extra?.(rival, at)}
            </li>
          );
        })}
      </ol>
      {standing && by !== "closest" && (
        <small className="key">
          <b aria-hidden="true" />A typical {market.noun}{" "}
          {by === "overlap"
            ? `could serve ${percent(standing.usual.contested)} of your customers.`
            : `is ${percent(standing.usual.headToHead)} alike.`}
        </small>
      )}
    </>
  );
}
