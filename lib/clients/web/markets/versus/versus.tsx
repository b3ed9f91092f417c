import { Link } from "wouter";
import type { VersusReply } from "../../../../api/answers/schemas.ts";
import { capital, listed, percent, sampledPercent } from "../../../../core/wording.ts";
import { setParams, useParams } from "../../address.ts";
import { Bars, Stat } from "../../parts/figures.tsx";
import { Icon } from "../../parts/icon.tsx";
import { LongList } from "../../parts/lists.tsx";
import { Card, Heading, Notes } from "../../parts/page.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { useRivals } from "../competitors/item.tsx";
import { RivalList } from "../competitors/rival-list.tsx";
import { ChooseItem, ItemSearch } from "../item-search.tsx";
import { useAnswer, useMarket } from "../market.ts";
import { RANKINGS } from "../rankings.tsx";
import { CustomerSelect } from "../scope-bar.tsx";
import { useLinks, useScope } from "../view-state.ts";
import { APPROXIMATE, groupNames, needText, ofMarket, ruleText, shortName } from "../wording.tsx";
import { Likenesses } from "./likenesses.tsx";
import { Features, Reviews, Verdicts } from "./versus-features.tsx";

function RivalSearch({ item }: { item: string }) {
  return (
    <ItemSearch label="Find a rival by name" except={[item]} onPick={(rival) => setParams({ rival }, { step: true })} />
  );
}

function ChooseRival({ item }: { item: string }) {
  const { close } = useMarket();
  return (
    <Loaded query={useRivals(item, close)}>
      {(answer) => (
        <>
          <Heading
            title={`${answer.item.name} versus…`}
            lead="Choose a rival to see where each of you wins."
            actions={<RivalSearch item={item} />}
          />
          <Card {...RANKINGS[close]}>
            <RivalList answer={answer} />
          </Card>
        </>
      )}
    </Loaded>
  );
}

interface GroupsProps {
  title: string;
  lead: string;
  groups: { needs: string[]; share: number }[];
  /** What the bars are shares of. */
  total: number;
  first: number;
}

function Groups({ title, lead, groups, total, first }: GroupsProps) {
  const named = groups.filter(({ needs, share }) => needs.length > 0 && share > 0);
  const { note = "", nameOf } = groupNames(named, useMarket());
  return (
    <Card title={title} lead={`${lead} ${note}`}>
      {named.length === 0 ? (
        <Empty title="None" />
      ) : (
        <LongList entries={named} first={first}>
          {(shown) => <Bars bars={shown.map(({ needs, share }) => ({ name: nameOf(needs), share: share / total }))} />}
        </LongList>
      )}
    </Card>
  );
}

interface LeadsProps {
  title: string;
  whose: "your" | "their";
  reach: number;
  only: NonNullable<VersusReply["only"]>["item"];
}

function Leads({ title, whose, reach, only }: LeadsProps) {
  const market = useMarket();
  const bars = only.leads.map(({ need, share }) => ({
    name: capital(needText(need, market)),
    share: share / only.share,
  }));
  const lost = `${percent(reach && only.share / reach)} of ${whose} customers are out of ${whose === "your" ? "their" : "your"} reach`;
  return (
    <Card title={title} lead={bars.length > 0 ? `${lost}, for these reasons.` : `${lost}.`}>
      <LongList entries={bars} first={5}>
        {(shown) => <Bars bars={shown} />}
      </LongList>
    </Card>
  );
}

function Contest({ answer: { item, rival, standing, contested = 0, rivalContested = 0 } }: { answer: VersusReply }) {
  const { noun } = useMarket();
  if (!standing || item.reach === undefined || rival.reach === undefined) return null;
  return (
    <>
      <Stat name="Your customers they can serve" value={percent(contested)}>
        A typical {noun} could serve {percent(standing.usual.contested)}
      </Stat>
      <Stat name="Their customers you can serve" value={percent(rivalContested)}>
        {Math.abs(item.reach - rival.reach) < 0.02 * item.reach
          ? "You are evenly matched"
          : `${item.reach > rival.reach ? "You are" : "They are"} the greater threat`}
      </Stat>
    </>
  );
}

function Comparison({ answer }: { answer: VersusReply }) {
  const market = useMarket();
  const link = useLinks();
  const { item, rival, only, outOfScope } = answer;
  const failed = listed(outOfScope.map((rule) => `“${ruleText(rule, market)}”`));
  return (
    <>
      <Heading
        title={`${shortName(item)} versus ${shortName(rival)}`}
        actions={
          <>
            <RivalSearch item={item.id} />
            <CustomerSelect hideLabel />
            <Link className="button" href={link("versus", { item: rival.id, rival: item.id })}>
              <Icon name="swap" />
              Swap sides
            </Link>
          </>
        }
      />
      <Notes
        notes={[
          failed !== "" && `${rival.name} is left off your lists by the rule ${failed}.`,
          answer.approximate && APPROXIMATE,
        ]}
      />
      <div className="stats">
        <Stat name="How alike you are" value={sampledPercent(answer.alike ?? answer.headToHead ?? 0)}>
          Closer to you than {ofMarket(answer.closenessAbove ?? answer.closerThan ?? 0, market)}
        </Stat>
        <Contest answer={answer} />
      </div>
      <div className="cards">
        <Likenesses answer={answer} />
        {answer.features.length > 0 && <Features answer={answer} />}
        {only && (
          <>
            <Groups
              title="Customers you fight over"
              lead="Those whom both of you can serve, by what they ask for."
              groups={answer.segments.map(({ needs, overlap }) => ({ needs, share: overlap }))}
              total={answer.overlap ?? 0}
              first={10}
            />
            <div className="stack">
              <Leads title="Only you can serve" whose="your" reach={item.reach ?? 0} only={only.item} />
              <Leads title="Only they can serve" whose="their" reach={rival.reach ?? 0} only={only.rival} />
            </div>
          </>
        )}
      </div>
      {market.definition.reviews && <Verdicts answer={answer} />}
      <Reviews answer={answer} />
    </>
  );
}

function Pair({ item, rival }: { item: string; rival: string }) {
  const query = useAnswer("versus", { item, rival, ...useScope() });
  return <Loaded query={query}>{(answer) => <Comparison answer={answer} />}</Loaded>;
}

export function Versus() {
  const params = useParams();
  const [item, rival] = [params.get("item"), params.get("rival")];
  if (!item) return <ChooseItem view="versus" lead="Then set it side by side with any rival." />;
  return rival ? <Pair item={item} rival={rival} /> : <ChooseRival item={item} />;
}
