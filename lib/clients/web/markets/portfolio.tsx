import { Link } from "wouter";
import type { PortfolioReply } from "../../../api/answers/schemas.ts";
import { capital, counted, listed, percent, quoted } from "../../../core/wording.ts";
import { commonRivals } from "../../../markets/engine/answers/common-rivals.ts";
import { formatNumber } from "../../../markets/engine/format.ts";
import type { Against } from "../../../markets/engine/schemas/answers.ts";
import { setParams, useParams } from "../address.ts";
import { Button, RemoveButton } from "../parts/controls.tsx";
import { LongList, NextPage } from "../parts/lists.tsx";
import { Badge, Card, Heading, Notes, Table } from "../parts/page.tsx";
import { usePages } from "../parts/queries.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { Export } from "./export.tsx";
import { ItemSearch } from "./item-search.tsx";
import { useMarket } from "./market.ts";
import { ScopeBar } from "./scope-bar.tsx";
import { useLinks, useNarrowing } from "./view-state.ts";
import { WatchButton } from "./watch-button.tsx";
import { APPROXIMATE, Estimates, reviewCount, ValueText } from "./wording.tsx";

type Entry = PortfolioReply["items"][number];

const choose = (own: string[]): void => setParams({ own }, { step: true });

function Compared({ against: { rivalValues, againstMedian, position }, unit }: { against: Against; unit?: string }) {
  if (!rivalValues) return <span className="muted">None to compare</span>;
  const [low, middle, high] = [rivalValues.lowerQuartile, rivalValues.median, rivalValues.upperQuartile].map((value) =>
    formatNumber(value >= 20 ? Math.round(value) : value, unit),
  );
  return (
    <>
      {middle}{" "}
      {againstMedian !== undefined && (
        <Badge tone={position === "within" ? "plain" : "warn"}>
          {Math.abs(againstMedian) < 0.005
            ? "you are level"
            : `you are ${percent(Math.abs(againstMedian))} ${againstMedian > 0 ? "above" : "below"}`}
        </Badge>
      )}
      <small>
        half are {low} to {high}
      </small>
    </>
  );
}

function Row({ entry, feature, remove }: { entry: Entry; feature: PortfolioReply["feature"]; remove?(): void }) {
  const market = useMarket();
  const link = useLinks();
  const { item, rivals, value, likeForLike = {} } = entry;
  return (
    <tr>
      <th scope="row">
        <Link href={link("", { item: item.id })}>{item.name}</Link>
        <small className="facts">
          {item.brand && <span>{item.brand}</span>}
          {market.definition.reviews && <span>{reviewCount(item, market)}</span>}
          <Estimates item={item} />
        </small>
      </th>
      {feature && (
        <>
          <td data-label={capital(market.labelOf(feature.name))}>{value && <ValueText value={value} />}</td>
          <td className="whole" data-label="Like for like">
            <Compared against={likeForLike} unit={feature.unit} />
          </td>
          <td className="whole" data-label="Closest rivals">
            <Compared against={entry} unit={feature.unit} />
          </td>
        </>
      )}
      <td data-label="Nearest to it">
        {rivals.length === 0 && <span className="muted">None</span>}
        {rivals.slice(0, 2).map((rival) => (
          <Link key={rival.id} className="line" href={link("versus", { item: item.id, rival: rival.id })}>
            {rival.name}
          </Link>
        ))}
      </td>
      {remove && (
        <td>
          <RemoveButton label={`Take ${item.name} out`} onClick={remove} />
        </td>
      )}
    </tr>
  );
}

function CommonRivals({ entries }: { entries: Entry[] }) {
  const link = useLinks();
  const names = new Map(entries.map(({ item }) => [item.id, item.name]));
  const common = commonRivals(entries);
  return (
    <Card title="Rivals in common" lead="Each is among the closest rivals of two or more of yours.">
      {common.length === 0 && <Empty title="None in common">Each of yours has rivals of its own.</Empty>}
      <LongList entries={common} first={8}>
        {(shown) => (
          <ul className="rows">
            {shown.map(({ rival: { id, name }, of }) => (
              <li key={id}>
                <div>
                  <Link href={link("versus", { item: of[0], rival: id })}>{name}</Link>
                  <small className="clamped">{listed(of.map((own) => names.get(own) ?? own))}</small>
                </div>
                <Badge>{of.length} of yours</Badge>
              </li>
            ))}
          </ul>
        )}
      </LongList>
    </Card>
  );
}

function Holdings({ own }: { own: string[] }) {
  const { market, version, noun, nouns, labelOf } = useMarket();
  const query = usePages(
    "GET /v1/markets/{market}/portfolio",
    { market, query: { item: own, missing: "skip", limit: 50, ...useNarrowing() } },
    version,
  );
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const [{ feature, total, approximate, missing = [] }] = pages;
        const entries = pages.flatMap(({ items }) => items);
        const compared = feature ? [capital(labelOf(feature.name)), `Like-for-like ${nouns}`, "Closest rivals"] : [];
        const last =
          own.length > 0
            ? [
                <span key="remove" className="unseen">
                  Take out
                </span>,
              ]
            : [];
        return (
          <>
            <Notes notes={[approximate && APPROXIMATE]} />
            {missing.length > 0 && (
              <div className="notice warn">
                <p>The market no longer has {listed(missing.map((id) => quoted(id)))}.</p>
                <Button onClick={() => choose(own.filter((id) => !missing.includes(id)))}>Take out of the list</Button>
              </div>
            )}
            <Card
              title={`Your ${counted(total, noun, nouns)}`}
              lead={
                feature &&
                `Like-for-like ${nouns} are the closest to yours on everything but ${labelOf(feature.name)}, so they are the fairer test of it.`
              }
            >
              <Table name="Your portfolio" head={[capital(noun), ...compared, "Nearest to it", ...last]}>
                {entries.map((entry) => (
                  <Row
                    key={entry.item.id}
                    entry={entry}
                    feature={feature}
                    remove={own.length > 0 ? () => choose(own.filter((id) => id !== entry.item.id)) : undefined}
                  />
                ))}
              </Table>
              <NextPage query={query} />
            </Card>
            {entries.length > 1 && <CommonRivals entries={entries} />}
          </>
        );
      }}
    </Loaded>
  );
}

export function Portfolio() {
  const { market, nouns, portfolio } = useMarket();
  const own = useParams().getAll("own");
  const hasItems = own.length > 0 || portfolio > 0;
  const label = own.length === 0 && portfolio > 0 ? "Start another list" : `Add one of your ${nouns}`;
  return (
    <>
      <Heading
        title="Your portfolio"
        lead={`All of your ${nouns} in one table, each against its own rivals.`}
        actions={
          <>
            <ItemSearch label={label} except={own} onPick={(id) => choose([...own, id])} />
            {own.length > 0 && portfolio > 0 && <Button onClick={() => choose([])}>Back to the saved portfolio</Button>}
            {hasItems && <WatchButton name={`${market} portfolio`} items={own.length > 0 ? own : undefined} />}
          </>
        }
      />
      {hasItems ? (
        <>
          <ScopeBar />
          <Holdings own={own} />
          <Export isOwn />
        </>
      ) : (
        <Empty title={`Which ${nouns} are yours?`}>
          Add them by name above, and bookmark the page. To keep them with the market, say which are yours in its
          settings when you upload data.
        </Empty>
      )}
    </>
  );
}
