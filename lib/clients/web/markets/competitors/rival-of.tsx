import { Link } from "wouter";
import type { RivalOfResult } from "../../../../api/answers/schemas.ts";
import { counted } from "../../../../core/wording.ts";
import { client } from "../../client.ts";
import { LongList } from "../../parts/lists.tsx";
import { Card } from "../../parts/page.tsx";
import { JobView } from "../../parts/states.tsx";
import { Downloads, JobButton, useAskedJob } from "../job-button.tsx";
import { useMarket } from "../market.ts";
import { useLinks, useScope } from "../view-state.ts";

export function RivalOf({ item }: { item: string }) {
  const { market, noun, nouns, close } = useMarket();
  const body = { item, by: close, ...useScope() };
  const link = useLinks();
  const { id: job, show } = useAskedJob(body);
  return (
    <Card title="Who counts you as a rival" lead={`It is not always mutual, so this asks of every ${noun}.`}>
      {job && (
        <JobView<RivalOfResult> id={job} doing={`Looking at every ${noun}…`}>
          {({ total, items, k }, done) => (
            <>
              <p>
                You are among the {k} closest rivals of <strong>{counted(total, noun, nouns)}</strong>.
              </p>
              <LongList entries={items} first={6}>
                {(shown) => (
                  <ul className="rows">
                    {shown.map(({ id, name, rank }) => (
                      <li key={id}>
                        <Link href={link("versus", { rival: id })}>{name}</Link>
                        <small>you are their no. {rank}</small>
                      </li>
                    ))}
                  </ul>
                )}
              </LongList>
              {total > 0 && <Downloads job={done} />}
            </>
          )}
        </JobView>
      )}
      <JobButton onBegun={show} begin={() => client.call("POST /v1/markets/{market}/rival-of", { market, body })}>
        {job ? "Look again" : "Find out"}
      </JobButton>
    </Card>
  );
}
