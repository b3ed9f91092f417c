import { Link } from "wouter";
import type { ItemsReply, PortfolioReply } from "../../../api/answers/schemas.ts";
import { counted } from "../../../core/wording.ts";
import type { Item } from "../../../markets/engine/schemas/items.ts";
import { address, setParams } from "../address.ts";
import { Heading } from "../parts/page.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { Loaded } from "../parts/states.tsx";
import { useAnswer, useLinks, useMarket } from "./market.ts";
import { reviewCount } from "./wording.tsx";

const SUGGESTED = 6;

interface ItemSearchProps {
  label: string;
  onPick(id: string, name: string): void;
  except?: readonly string[];
}

export function ItemSearch({ label, onPick, except = [] }: ItemSearchProps) {
  const market = useMarket();
  function matchesOf({ items }: ItemsReply) {
    return items
      .filter(({ id }) => !except.includes(id))
      .map((item) => {
        const hasNamesake = items.some(({ id, name }) => name === item.name && id !== item.id);
        return { ...item, detail: [hasNamesake && item.id, reviewCount(item, market)].filter(Boolean).join(" · ") };
      });
  }
  return (
    <SearchBox
      label={label}
      source={(q) => address(`/markets/${market.market}/items`, { q, limit: 8 })}
      matchesOf={matchesOf}
      onPick={({ id, name }) => onPick(id, name)}
    />
  );
}

export const chooseItem = (item: string): void =>
  setParams({ item, rival: undefined, set: undefined, job: undefined }, { step: true });

/** The first step of every view that is about one item. */
export function ChooseItem({ view, lead }: { view: string; lead: string }) {
  const market = useMarket();
  const link = useLinks();
  const isOwn = market.portfolio > 0;
  const suggested = useAnswer<PortfolioReply | ItemsReply>(isOwn ? "portfolio" : "items", { limit: SUGGESTED });
  return (
    <div className="opening">
      <Heading title={`Which ${market.noun} is yours?`} lead={lead} />
      <ItemSearch label={`Search ${counted(market.items, market.noun)} by name`} onPick={chooseItem} />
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
