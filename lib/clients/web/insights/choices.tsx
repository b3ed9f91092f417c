import { Link } from "wouter";
import { label, whole } from "../../../core/wording.ts";
import { parseSpan, periodOf, periodText } from "../../../markets/insights/periods.ts";
import type { Opinions } from "../../../markets/insights/schemas.ts";
import { filterText } from "../../../markets/insights/wording.ts";
import { setParams, useParams } from "../address.ts";
import { ChooseItem, ItemSearch } from "../markets/item-search.tsx";
import { useMarket } from "../markets/market.ts";
import { NEW_SUBJECT, useReviewChoice } from "../markets/view-state.ts";
import { Button, type Option, RemoveButton, Select } from "../parts/controls.tsx";
import { Heading } from "../parts/page.tsx";
import { useChangedLink } from "./question.ts";

const MOST_MONTHS_OFFERED = 360;
const LAST_MONTHS = ["3", "6", "12", "24"];
const CLOSEST_RIVALS = { vs: undefined, vsGroup: undefined, alone: undefined };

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
  const choose = (vs: string[]) => setParams({ vs, vsGroup: undefined, alone: vs.length === 0 ? "yes" : undefined });
  return (
    <div className="actions against">
      <strong>Against</strong>
      {(group ? [{ id: group, name: filterText(group) }] : rivals).map(({ id, name }) => (
        <span key={id} className="chip">
          <span className="clamped">{name}</span>
          <RemoveButton label={`Leave out ${name}`} onClick={() => choose(ids.filter((other) => other !== id))} />
        </span>
      ))}
      <ItemSearch label="Add a rival" except={[...ids, subject.id ?? ""]} onPick={(id) => choose([...ids, id])} />
      {(group || params.has("vs") || params.has("alone")) && (
        <Button kind="quiet" onClick={() => setParams(CLOSEST_RIVALS)}>
          Back to the closest
        </Button>
      )}
    </div>
  );
}

function PeriodChoice({ dates, roughYears }: Required<Pick<Opinions, "dates" | "roughYears">>) {
  const { from, to, last } = useReviewChoice();
  const span = parseSpan(dates, { first: 0, last: 0 });
  const months = Array.from(
    { length: Math.min(span.last - span.first + 1, MOST_MONTHS_OFFERED) },
    (_, back) => span.last - back,
  );
  const exact = months.filter((month) => !roughYears.includes(Math.floor(month / 12)));
  const options = (["year", "quarter", "month"] as const)
    .flatMap((per) => [...new Set((per === "year" ? months : exact).map((month) => periodOf(month, per)))])
    .map((period): Option => [period, periodText(period)]);
  const chooseStart = (start: string) =>
    setParams(
      LAST_MONTHS.includes(start) ? { last: start, from: undefined, to: undefined } : { from: start, last: undefined },
    );
  return (
    <>
      <Select
        label="From"
        none="The start"
        value={from ?? last?.toString()}
        options={[...LAST_MONTHS.map((count): Option => [count, `The last ${count} months`]), ...options]}
        onChange={chooseStart}
      />
      <Select
        label="To"
        none="The latest"
        value={to}
        options={options}
        onChange={(period) => setParams({ to: period, last: undefined })}
      />
    </>
  );
}

/** Which reviews count, ours and the rivals' alike: a period, and a value of each attribute. */
export function ReviewChoice({ opinions: { dates, roughYears, attributes, only } }: { opinions: Opinions }) {
  return (
    <div className="actions review-choice">
      {dates && <PeriodChoice dates={dates} roughYears={roughYears} />}
      {attributes.map(({ name, values }) => {
        const isOwn = (filter: string) => filter.startsWith(`${name}=`);
        return (
          <Select
            key={name}
            label={label(name)}
            none="Any"
            value={only.find(isOwn)}
            options={values.map(({ value, reviews }) => [
              `${name}=${value}`,
              `${value || "Not given"} (${whole(reviews)})`,
            ])}
            onChange={(filter) => setParams({ only: [...only.filter((other) => !isOwn(other)), filter] })}
          />
        );
      })}
    </div>
  );
}

/** The way out of a question that the service refuses. */
export function StartAgain({ title }: { title: string }) {
  const reset = () =>
    setParams({
      from: undefined,
      to: undefined,
      last: undefined,
      only: undefined,
      split: undefined,
      ...CLOSEST_RIVALS,
    });
  return (
    <Heading
      title={title}
      actions={
        <>
          <OtherSubjects />
          <Button onClick={reset}>Reset the period, filters and rivals</Button>
        </>
      }
    />
  );
}
