import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { WhatIfReply } from "../../../../api/answers/schemas.ts";
import { listed, percent, signedPercent } from "../../../../core/wording.ts";
import type { Change } from "../../../../markets/engine/answers/changes.ts";
import type { FeatureInfo } from "../../../../markets/engine/schemas/items.ts";
import type { BodyOf } from "../../../api-client/operations.ts";
import { useKeptParam, useParams } from "../../address.ts";
import { client } from "../../client.ts";
import { Button } from "../../parts/controls.tsx";
import { Stat } from "../../parts/figures.tsx";
import { Badge, Card, Heading, Notes } from "../../parts/page.tsx";
import { STEADY } from "../../parts/queries.ts";
import { Loaded } from "../../parts/states.tsx";
import { useThrottled } from "../../parts/throttle.ts";
import { RivalList } from "../competitors/rival-list.tsx";
import { chooseItem, ItemSearch } from "../item-search.tsx";
import { useMarket } from "../market.ts";
import { RANKINGS, RankingSelect, useRanking } from "../rankings.tsx";
import { ScopeBar } from "../scope-bar.tsx";
import { useScope } from "../view-state.ts";
import { APPROXIMATE, inOwnersWords, ofMarket } from "../wording.tsx";
import { type Changes, Controls } from "./what-if-controls.tsx";

const ASK_EVERY_MS = 120;
/** Safari refuses more than 100 changes of address in 30 seconds. */
const SAVE_EVERY_MS = 400;

function useWhatIf(question: BodyOf<"POST /v1/markets/{market}/competitors">) {
  const { market, version } = useMarket();
  const body: typeof question = { with: ["standing", "values"], ...question };
  return useQuery({
    queryKey: ["what-if", market, version, JSON.stringify(body)],
    // Left to finish, a slow answer still arrives while a slider keeps moving.
    queryFn: () => client.call("POST /v1/markets/{market}/competitors", { market, body }),
    ...STEADY,
  });
}

function changesIn(written: string | null): Changes | undefined {
  try {
    return new Map(Object.entries(JSON.parse(written ?? "")));
  } catch {
    return undefined;
  }
}

/** An item of no kind at all would serve nobody, so a new one starts as the kind most asked for. */
const usualKinds = (features: FeatureInfo[]) =>
  features.flatMap(({ name, always, values }) =>
    always && values?.[0] ? [[name, { add: [values[0].value] }] as [string, Change]] : [],
  );

function Move({ from, to }: { from: number | null; to: number }) {
  if (from === null) return <Badge tone="warn">new</Badge>;
  if (from === to) return null;
  return <Badge>{from > to ? `up ${from - to}` : `down ${to - from}`}</Badge>;
}

function Reach({ answer: { item, changes, standing }, isChanged }: { answer: WhatIfReply; isChanged: boolean }) {
  const market = useMarket();
  if (item.reach === undefined) return null;
  const today = changes?.reach?.from;
  const gain = today ? item.reach / today - 1 : 0;
  return (
    <div className="stats live" role="status">
      <Stat
        name={item.id === null ? "Customers it could serve" : "Customers you could serve"}
        value={percent(item.reach)}
      >
        {standing && `More than ${ofMarket(standing.reachAbove, market)}`}
      </Stat>
      {today !== undefined && (
        <Stat
          name="Against today"
          value={
            Math.abs(gain) < 1e-9 ? (
              today === item.reach ? (
                "No change"
              ) : (
                "Up from none"
              )
            ) : (
              <span className={gain > 0 ? "up" : "down"}>{signedPercent(gain)}</span>
            )
          }
        >
          {isChanged ? `Today you can serve ${percent(today)}` : "Move a slider to see"}
        </Stat>
      )}
    </div>
  );
}

function Scenario({ item }: { item?: string }) {
  const { noun, features } = useMarket();
  const params = useParams();
  const by = useRanking();
  const start: Changes = new Map(item === undefined ? usualKinds(features) : []);
  const [changes, setChanges] = useState(() => changesIn(params.get("set")) ?? start);
  const asked = useThrottled(changes, ASK_EVERY_MS);
  const [settled, setSettled] = useState(changes);
  const throttled = useThrottled(changes, SAVE_EVERY_MS);
  // Saved at once when the pointer or the focus leaves, since the next click may follow a link.
  const saved = settled === changes ? changes : throttled;
  const settle = () => setSettled(changes);
  useKeptParam("set", saved.size > 0 ? JSON.stringify(Object.fromEntries(saved)) : "");
  const today = useWhatIf({ item, by, k: 1, with: ["values"] });
  const scenario = useWhatIf({ item, by, values: Object.fromEntries(asked), ...useScope() });
  const name = item === undefined ? `a new ${noun}` : today.data?.item.name;
  return (
    <>
      <Heading
        title={name ? `What if: ${name}` : "What if"}
        lead={
          item === undefined
            ? "Describe one that doesn’t exist yet, or start from yours."
            : "Try a change. Nothing is saved."
        }
        actions={
          <>
            <ItemSearch
              label={item === undefined ? `Start from your ${noun}` : `Find another ${noun}`}
              onPick={chooseItem}
            />
            {item !== undefined && <Button onClick={() => chooseItem("")}>Try a new {noun}</Button>}
          </>
        }
      />
      <ScopeBar applied={scenario.data?.scope} />
      <Loaded query={today}>
        {({ item: { values = [] } }) => (
          <div className="pair wide-last">
            <Card
              title="Your changes"
              actions={
                <Button kind="quiet" disabled={changes.size === 0} onClick={() => setChanges(start)}>
                  Reset
                </Button>
              }
            >
              {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears events that pass from the controls */}
              <div className="stack" onBlur={settle} onPointerLeave={settle}>
                <Controls today={values} changes={changes} isNew={item === undefined} onChange={setChanges} />
              </div>
            </Card>
            <div className="outcome">
              <Loaded query={scenario}>
                {(answer) => (
                  <>
                    <Reach answer={answer} isChanged={changes.size > 0} />
                    <Card {...RANKINGS[answer.by]} actions={<RankingSelect hideLabel />}>
                      <RivalList
                        answer={answer}
                        extra={(_, at) => (
                          <span className="move">
                            {answer.changes && <Move from={answer.changes.ranksToday[at]} to={at + 1} />}
                          </span>
                        )}
                      />
                      {!!answer.changes?.left.length && (
                        <p className="muted">
                          No longer on the list: {listed(answer.changes.left.map((left) => left.name))}.
                        </p>
                      )}
                    </Card>
                    <Notes notes={[...answer.notes.map(inOwnersWords), answer.approximate && APPROXIMATE]} />
                  </>
                )}
              </Loaded>
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}

export function WhatIf() {
  const item = useParams().get("item") ?? undefined;
  return <Scenario key={item} item={item} />;
}
