import { Link } from "wouter";
import type { ImprovementsReply } from "../../../../api/answers/schemas.ts";
import { capital, counted, percent, signedPercent } from "../../../../core/wording.ts";
import { LongList } from "../../parts/lists.tsx";
import { Card } from "../../parts/page.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { useAnswer, useMarket } from "../market.ts";
import { useLinks, useScope } from "../view-state.ts";
import { ValueText } from "../wording.tsx";

type Improvement = ImprovementsReply["improvements"][number];

function Suggestion({ improvement, rivals }: { improvement: Improvement; rivals: number }) {
  const { feature, add, from, to, rivalsWithIt, relativeGain, reach } = improvement;
  const name = capital(useMarket().labelOf(feature));
  const set = JSON.stringify({ [feature]: add ? { add: [add] } : to.value });
  const isOffer = add !== undefined || to.value === true;
  return (
    <li>
      <div>
        <Link href={useLinks()("what-if", { set })}>
          {isOffer ? (
            add === undefined ? (
              `${name}: from no to yes`
            ) : (
              `${name}: add “${add}”`
            )
          ) : (
            <>
              {name}: from <ValueText value={from} /> to {to.text}
            </>
          )}
        </Link>
        <small>
          {rivalsWithIt} of your {counted(rivals, "closest rival")} {rivalsWithIt === 1 ? "does" : "do"}
          {isOffer ? "" : " as well or better"}
        </small>
      </div>
      <div className="gain">
        <strong>{relativeGain === null ? percent(reach) : signedPercent(relativeGain)}</strong>
        <small>{relativeGain === null ? "of customers" : "customers"}</small>
      </div>
    </li>
  );
}

export function Improvements({ item }: { item: string }) {
  return (
    <Card title="What to improve" lead="How many more customers you could serve by matching your better rivals.">
      <Loaded query={useAnswer("improvements", { item, ...useScope() })}>
        {({ improvements, rivals }) =>
          improvements.length === 0 ? (
            <Empty title="Nothing to catch up on">
              {rivals.length > 0
                ? "You match your closest rivals on all that you can change."
                : "There are no rivals to learn from."}
            </Empty>
          ) : (
            <LongList entries={improvements} first={5}>
              {(shown) => (
                <ul className="rows">
                  {shown.map((entry) => (
                    <Suggestion key={`${entry.feature}=${entry.add}`} improvement={entry} rivals={rivals.length} />
                  ))}
                </ul>
              )}
            </LongList>
          )
        }
      </Loaded>
    </Card>
  );
}
