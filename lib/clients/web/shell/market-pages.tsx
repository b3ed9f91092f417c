import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode } from "react";
import type { MarketStatus } from "../../../api/markets/schemas.ts";
import { MyItem } from "../markets/competitors/item.tsx";
import { MarketData } from "../markets/data.tsx";
import { fetchMarket, MarketContext } from "../markets/market.ts";
import { Overview } from "../markets/overview.tsx";
import { Portfolio } from "../markets/portfolio.tsx";
import { Versus } from "../markets/versus/versus.tsx";
import { useViewAddress } from "../markets/view-state.ts";
import { WhatIf } from "../markets/what-if/what-if.tsx";
import { SectionBar } from "../parts/page.tsx";
import { POLL_MS, SLOW_POLL_MS, useGet } from "../parts/queries.ts";
import { EditorsOnly, Loaded, NotFound } from "../parts/states.tsx";

const Setup = lazy(() => import("../setup/setup.tsx"));
const AddReviews = lazy(() => import("../setup/add-reviews.tsx"));
const Reviews = lazy(() => import("../insights/reviews.tsx"));
const Brief = lazy(() => import("../insights/brief.tsx"));

/** These are reached from the Data tab. */
const EDITING = ["upload", "settings", "add-reviews"];

const TABS = [
  ["", "Competitors"],
  ["brief", "Brief"],
  ["reviews", "Reviews"],
  ["versus", "Versus"],
  ["what-if", "What if"],
  ["portfolio", "Portfolio"],
  ["overview", "The market"],
  ["data", "Data"],
];

function Answers({ view, status }: { view: string; status: MarketStatus }): ReactNode {
  if (view === "") return <MyItem />;
  if (view === "brief") return <Brief />;
  if (view === "reviews") return <Reviews />;
  if (view === "versus") return <Versus />;
  if (view === "what-if") return <WhatIf />;
  if (view === "portfolio") return <Portfolio />;
  if (view === "overview" && status.report) return <Overview report={status.report} />;
  return <NotFound />;
}

function useServed({ market, version }: MarketStatus) {
  return useQuery({
    queryKey: ["market", market, version],
    queryFn: () => fetchMarket(market),
    enabled: version !== null,
  });
}

function View({ view, status }: { view: string; status: MarketStatus }) {
  const served = useServed(status);
  if (EDITING.includes(view)) {
    return (
      <EditorsOnly>
        {view === "add-reviews" ? (
          <AddReviews market={status.market} />
        ) : (
          <Setup key={view} status={status} view={view === "settings" ? view : "upload"} />
        )}
      </EditorsOnly>
    );
  }
  if (view === "data" || status.version === null)
    return <MarketData status={status} definition={served.data?.definition} />;
  return (
    <Loaded query={served}>
      {(opened) => (
        <MarketContext value={opened}>
          <Answers view={view} status={status} />
        </MarketContext>
      )}
    </Loaded>
  );
}

export function MarketPages({ name, view = "" }: { name: string; view?: string }) {
  const status = useGet(
    "GET /v1/markets/{market}",
    { market: name },
    {
      refetchInterval: ({ state }) => (state.data?.state === "building" ? POLL_MS : SLOW_POLL_MS),
    },
  );
  const link = useViewAddress(name);
  const current = EDITING.includes(view) ? "data" : view;
  const tabs = TABS.map(([tab, text]) => ({ href: link(tab), text, isCurrent: tab === current }));
  return (
    <>
      <SectionBar parent={{ href: "/", text: "Markets" }} name={name} tabs={status.data?.version ? tabs : []} />
      <Loaded query={status}>{(found) => <View view={view} status={found} />}</Loaded>
    </>
  );
}
