import { Link } from "wouter";
import type { MarketSummary } from "../../../api/markets/schemas.ts";
import { counted } from "../../../core/wording.ts";
import { Icon } from "../parts/icon.tsx";
import { Badge, Heading } from "../parts/page.tsx";
import { useMarkets, useWatches } from "../parts/queries.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { useMayEdit } from "../session.ts";
import { WatchTiles } from "../watches/watch-tiles.tsx";
import { relativeTime } from "../words.ts";

const STATES = {
  waiting: <Badge tone="warn">Waiting for files</Badge>,
  building: <Badge tone="warn">Building</Badge>,
  failed: <Badge tone="bad">Upload failed</Badge>,
  ready: null,
};

function MarketTile({ market, state, items, reviews, publishedAt }: MarketSummary) {
  const sizes = [items && counted(items, "item"), reviews && counted(reviews, "review")].filter(Boolean);
  return (
    <li className="tile">
      <h2>
        <Link href={`/markets/${market}`}>{market}</Link> {STATES[state]}
      </h2>
      <p>{sizes.join(" · ") || "No data yet"}</p>
      {publishedAt && <small>Updated {relativeTime(publishedAt)}</small>}
    </li>
  );
}

export function Home() {
  const mayEdit = useMayEdit();
  const withNews = (useWatches().data ?? [])
    .filter(({ lastRun }) => lastRun?.headlines.length)
    .sort((a, b) => Date.parse(b.lastRun?.startedAt ?? "") - Date.parse(a.lastRun?.startedAt ?? ""));
  return (
    <>
      <Heading
        title="Your markets"
        lead="Open a market to see who you compete with, and why."
        actions={
          mayEdit && (
            <Link href="/new-market" className="button primary">
              <Icon name="plus" />
              Start a market
            </Link>
          )
        }
      />
      <Loaded query={useMarkets()}>
        {(markets) =>
          markets.length === 0 ? (
            <Empty title="No markets yet">
              A market starts from two files: a table of hotels, restaurants or products, and a table of their reviews.
            </Empty>
          ) : (
            <ul className="tiles">
              {markets.map((summary) => (
                <MarketTile key={summary.market} {...summary} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {withNews.length > 0 && (
        <>
          <h2 className="between">Your rivals’ latest moves</h2>
          <WatchTiles watches={withNews.slice(0, 4)} />
        </>
      )}
    </>
  );
}
