import type { UseQueryResult } from "@tanstack/react-query";
import { Link } from "wouter";
import type { CompetitorsReply } from "../../../../api/answers/schemas.ts";
import { capital, counted, percent } from "../../../../core/wording.ts";
import type { RankingName } from "../../../../markets/engine/schemas/answers.ts";
import { setParams, useParams, webAddress } from "../../address.ts";
import { Button } from "../../parts/controls.tsx";
import { Stat } from "../../parts/figures.tsx";
import { OutsideLink } from "../../parts/lists.tsx";
import { Card, Heading, Notes } from "../../parts/page.tsx";
import { ErrorNotice, Loaded, Loading } from "../../parts/states.tsx";
import { useMayEdit } from "../../session.ts";
import { ChooseItem, chooseItem, ItemSearch } from "../item-search.tsx";
import { useAnswer, useMarket } from "../market.ts";
import { RANKINGS } from "../rankings.tsx";
import { ScopeBar } from "../scope-bar.tsx";
import { useLinks, useScope } from "../view-state.ts";
import { WatchButton } from "../watch-button.tsx";
import {
  APPROXIMATE,
  Estimates,
  inOwnersWords,
  ofMarket,
  reviewCount,
  shortName,
  ValueText,
  valueFor,
} from "../wording.tsx";
import { Improvements } from "./improvements.tsx";
import { NotRivalButton, NotRivals } from "./not-rivals.tsx";
import { Places } from "./places.tsx";
import { RivalList } from "./rival-list.tsx";
import { RivalOf } from "./rival-of.tsx";
import { StandingChart } from "./standing-chart.tsx";
import { Strengths } from "./strengths.tsx";

const FIRST_RIVALS = 5;
const MOST_RIVALS = 100;
/** The picture needs more rivals than the lists start with. */
const FEWEST_ASKED = 10;

export function useRivals(item: string, by: RankingName, k = FEWEST_ASKED) {
  const enabled = useMarket().rankings.includes(by);
  return useAnswer("competitors", { item, by, k, with: ["standing", "values"], ...useScope() }, { enabled });
}

function Summary({ answer: { item, standing, competitors } }: { answer: CompetitorsReply }) {
  const market = useMarket();
  const link = useLinks();
  const price = valueFor(item.values, market.price);
  const { usual, better } = market.features.find(({ name }) => name === market.price) ?? {};
  const [closest] = competitors;
  const standsAbove =
    price?.betterThan === undefined
      ? ""
      : `${ofMarket(price.betterThan, market)} charge ${better === "lower" ? "more" : "less"}. `;
  return (
    <div className="stats">
      {closest && (
        <Stat
          name="Your closest rival"
          value={
            <Link href={link("versus", { rival: closest.id })} title={closest.name}>
              {shortName(closest)}
            </Link>
          }
        >
          {closest.why ? capital(closest.why) : `Closer to you than ${ofMarket(closest.closerThan ?? 0, market)}`}
        </Stat>
      )}
      {item.reach !== undefined && (
        <Stat name="Customers you can serve" value={percent(item.reach)}>
          {standing &&
            `More than ${ofMarket(standing.reachAbove, market)}. Typical is ${percent(standing.usual.reach)}`}
        </Stat>
      )}
      {price && (
        <Stat name={capital(market.labelOf(price.feature))} value={<ValueText value={price} />}>
          {price.estimate
            ? "Yours is not in the data, so a typical one stands in"
            : `${standsAbove}Typical is ${usual}`}
        </Stat>
      )}
    </div>
  );
}

function Rivals({ by, query, shown }: { by: RankingName; query: UseQueryResult<CompetitorsReply>; shown: number }) {
  const mayEdit = useMayEdit();
  return (
    <Card {...RANKINGS[by]}>
      <Loaded query={query}>
        {(answer) => (
          <RivalList
            answer={{ ...answer, competitors: answer.competitors.slice(0, shown) }}
            extra={(rival) => mayEdit && <NotRivalButton item={answer.item.id} rival={rival} />}
          />
        )}
      </Loaded>
    </Card>
  );
}

function ItemHeading({ item }: Pick<CompetitorsReply, "item">) {
  const market = useMarket();
  const site = webAddress(item.url);
  const reviews = reviewCount(item, market);
  return (
    <Heading
      title={item.name}
      lead={
        <span className="facts">
          {item.brand && <span>{item.brand}</span>}
          <span>One of {counted(market.items, market.noun, market.nouns)}</span>
          {reviews && <span>{reviews}</span>}
          <Estimates item={item} />
          {site && <OutsideLink url={item.url}>{site.host}</OutsideLink>}
        </span>
      }
      actions={
        <>
          <ItemSearch label={`Find another ${market.noun}`} onPick={chooseItem} />
          <WatchButton name={item.name} items={[item.id]} />
        </>
      }
    />
  );
}

function Competitors({ id }: { id: string }) {
  const shown = Math.min(Number(useParams().get("k")) || FIRST_RIVALS, MOST_RIVALS);
  const asked = Math.max(shown, FEWEST_ASKED);
  const { noun, close, defaultRanking, hasSegments, features, notes: lacking } = useMarket();
  const closest = useRivals(id, close, asked);
  const takers = useRivals(id, "overlap", asked);
  if (closest.error && !closest.data) {
    return (
      <>
        <Heading title="Competitors" actions={<ItemSearch label={`Find another ${noun}`} onPick={chooseItem} />} />
        <ScopeBar />
        <ErrorNotice error={closest.error} retry={() => closest.refetch()} />
      </>
    );
  }
  if (!closest.data) return <Loading />;
  const { item, scope, notes, approximate, competitors } = closest.data;
  const hasMore = shown < MOST_RIVALS && (competitors.length > shown || competitors.length === asked);
  const places = item.place && competitors.some(({ place }) => place) && (
    <Places item={item} rivals={competitors.slice(0, shown)} />
  );
  const lists = [
    <Rivals key={close} by={close} query={closest} shown={shown} />,
    hasSegments && <Rivals key="overlap" by="overlap" query={takers} shown={shown} />,
  ];
  const [firstList, secondList] = defaultRanking === "overlap" ? lists.reverse() : lists;
  return (
    <>
      <ItemHeading item={item} />
      <Summary answer={closest.data} />
      <ScopeBar applied={scope} />
      <Notes notes={[...notes.map(inOwnersWords), ...lacking, approximate && APPROXIMATE]} />
      <div className={places ? "pair wide-first" : "cards"}>
        {firstList}
        {places || secondList}
      </div>
      {(hasMore || shown > FIRST_RIVALS) && (
        <div className="actions centred">
          {hasMore && (
            <Button kind="quiet" onClick={() => setParams({ k: Math.min(shown * 2, MOST_RIVALS) })}>
              Show more rivals
            </Button>
          )}
          {shown > FIRST_RIVALS && (
            <Button kind="quiet" onClick={() => setParams({ k: undefined })}>
              Show fewer
            </Button>
          )}
        </div>
      )}
      <NotRivals item={id} />
      <div className="cards">
        {places && secondList}
        {hasSegments && <Improvements item={id} />}
        <StandingChart closest={closest.data} takers={takers.data} />
        {features.length > 0 && <Strengths values={item.values ?? []} />}
        <RivalOf item={id} />
      </div>
    </>
  );
}

export function MyItem() {
  const id = useParams().get("item");
  if (!id)
    return <ChooseItem view="" lead="See its closest rivals, who can take its customers, and what to improve." />;
  return <Competitors key={id} id={id} />;
}
