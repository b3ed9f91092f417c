import { Link } from "wouter";
import { parseSpan, periodOf, periodText } from "../../../markets/insights/periods.ts";
import type { Opinions } from "../../../markets/insights/schemas.ts";
import { type Query, setParams, useParams } from "../address.ts";
import { ChooseItem, ItemSearch } from "../markets/item-search.tsx";
import { useMarket } from "../markets/market.ts";
import { Button, type Option, RemoveButton, Select } from "../parts/controls.tsx";
import { Heading } from "../parts/page.tsx";
import { useChangedLink, usePeriod } from "./question.ts";

/** Clears all that belongs to the last subject. */
export const NEW_SUBJECT: Query = {
  of: undefined,
  group: undefined,
  vs: undefined,
  vsGroup: undefined,
  rival: undefined,
  set: undefined,
};

const MOST_MONTHS_OFFERED = 360;

function PortfolioLink() {
  const link = useChangedLink();
  const params = useParams();
  if ((useMarket().portfolio === 0 && !params.has("own")) || params.has("of")) return null;
  return (
    <Link className="button" href={link({ ...NEW_SUBJECT, of: "portfolio" })}>
      Whole portfolio
    </Link>
  );
}

export function ChooseSubject({ view, lead }: { view: string; lead: string }) {
  return (
    <>
      <ChooseItem view={view} lead={lead} />
      <div className="actions centred">
        <PortfolioLink />
      </div>
    </>
  );
}

export function OtherSubjects() {
  const { noun } = useMarket();
  return (
    <>
      <ItemSearch
        label={`Find another ${noun}`}
        onPick={(item) => setParams({ ...NEW_SUBJECT, item }, { step: true })}
      />
      <PortfolioLink />
    </>
  );
}

/** Who is compared with. Adding or removing one turns the closest into a choice of the user's own. */
export function RivalChoice({ opinions: { rivals, subject } }: { opinions: Opinions }) {
  const params = useParams();
  const group = params.get("vsGroup");
  const ids = group ? [] : rivals.map(({ id }) => id);
  const choose = (vs: string[]) => setParams({ vs, vsGroup: undefined });
  return (
    <div className="actions against">
      <strong>Against</strong>
      {(group ? [{ id: group, name: group.replace("=", ": ") }] : rivals).map(({ id, name }) => (
        <span key={id} className="chip">
          <span className="clamped">{name}</span>
          <RemoveButton label={`Leave out ${name}`} onClick={() => choose(ids.filter((other) => other !== id))} />
        </span>
      ))}
      <ItemSearch label="Add a rival" except={[...ids, subject.id ?? ""]} onPick={(id) => choose([...ids, id])} />
      {(group || params.has("vs")) && (
        <Button kind="quiet" onClick={() => choose([])}>
          Back to the closest
        </Button>
      )}
    </div>
  );
}

/** `usual` says what no choice means. */
export function PeriodChoice({ dates, usual }: { dates: Opinions["dates"]; usual: string }) {
  const { from, to } = usePeriod();
  if (!dates) return null;
  const { first, last } = parseSpan(dates, { first: 0, last: 0 });
  const months = Array.from({ length: Math.min(last - first + 1, MOST_MONTHS_OFFERED) }, (_, back) => last - back);
  const options = (["year", "quarter", "month"] as const)
    .flatMap((per) => [...new Set(months.map((month) => periodOf(month, per)))])
    .map((period): Option => [period, periodText(period)]);
  return (
    <div className="actions">
      <Select
        label="From"
        none={to ? "The start" : usual}
        value={from}
        options={options}
        onChange={(period) => setParams({ from: period })}
      />
      <Select
        label="To"
        none="The latest"
        value={to}
        options={options}
        onChange={(period) => setParams({ to: period })}
      />
    </div>
  );
}

/** The way out of a question that the service refuses. */
export function StartAgain({ title }: { title: string }) {
  const reset = () => setParams({ from: undefined, to: undefined, vs: undefined, vsGroup: undefined });
  return (
    <Heading
      title={title}
      actions={
        <>
          <OtherSubjects />
          <Button onClick={reset}>Reset the period and rivals</Button>
        </>
      }
    />
  );
}
