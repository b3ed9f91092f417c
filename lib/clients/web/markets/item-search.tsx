import { Link } from "wouter";
import { counted } from "../../../core/wording.ts";
import type { Item } from "../../../markets/engine/schemas/items.ts";
import { setParams } from "../address.ts";
import { client } from "../client.ts";
import { Heading } from "../parts/page.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { Loaded } from "../parts/states.tsx";
import { useAnswer, useMarket } from "./market.ts";
import { NEW_SUBJECT, useLinks } from "./view-state.ts";
import { reviewCount } from "./wording.tsx";

const SUGGESTED = 6;
const MATCHES = 8;

interface ItemSearchProps {
  label: string;
  onPick(id: string, name: string): void;
  except?: readonly string[];
}

export function ItemSearch({ label, onPick, except = [] }: ItemSearchProps) {
  const market = useMarket();
  async function search(q: string, signal: AbortSignal) {
    const query = { q, limit: Math.min(MATCHES + except.length, 1000) };
    const { items } = await client.call("GET /v1/markets/{market}/items", { market: market.market, query }, signal);
    return items
      .filter(({ id }) => !except.includes(id))
      .slice(0, MATCHES)
      .map((item) => {
        const hasNamesake = items.some(({ id, name }) => name === item.name && id !== item.id);
        return {
          ...item,
          detail: [item.brand, hasNamesake && item.id, reviewCount(item, market)].filter(Boolean).join(" · "),
        };
      });
  }
  return (
    <SearchBox
      label={label}
      source={[market.market, market.version, except]}
      search={search}
      onPick={({ id, name }) => onPick(id, name)}
    />
  );
}

export const chooseItem = (item: string): void => setParams({ ...NEW_SUBJECT, item, job: undefined }, { step: true });

/** The first step of every view that is about one item. */
export function ChooseItem({ view, lead }: { view: string; lead: string }) {
  const market = useMarket();
  const link = useLinks();
  const isOwn = market.portfolio > 0;
  const suggested = useAnswer(isOwn ? "portfolio" : "items", { limit: SUGGESTED });
  return (
    <div className="opening">
      <Heading title={`Which ${market.noun} is yours?`} lead={lead} />
      <ItemSearch label={`Search ${counted(market.items, market.noun, market.nouns)} by name`} onPick={chooseItem} />
      <h2>{isOwn ? "From your portfolio" : "Or try one of these"}</h2>
      <Loaded query={suggested}>
        {({ items }) => (
          <ul className="tiles">
            {items
              .map((entry): Item => ("item" in entry ? entry.item : entry))
              .map((item) => (
                <li key={item.id} className="tile">
                  <Link href={link(view, { item: item.id })}>{item.name}</Link>
                  <small>{reviewCount(item, market)}</small>
                </li>
              ))}
          </ul>
        )}
      </Loaded>
    </div>
  );
}
