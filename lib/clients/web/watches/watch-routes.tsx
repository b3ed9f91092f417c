import { Link, Route, Switch } from "wouter";
import { Icon } from "../parts/icon.tsx";
import { Heading } from "../parts/page.tsx";
import { useWatches } from "../parts/queries.ts";
import { EditorsOnly, Empty, Loaded, NotFound } from "../parts/states.tsx";
import { useMayEdit } from "../session.ts";
import { CompareSites } from "./compare-sites.tsx";
import { NewWatch } from "./settings.tsx";
import { WatchPages } from "./watch-pages.tsx";
import { WatchTiles } from "./watch-tiles.tsx";

function WatchList() {
  return (
    <>
      <Heading
        title="Your watches"
        lead="A watch reads your rivals’ web sites on a schedule, and speaks only when there is news."
        actions={
          useMayEdit() && (
            <>
              <Link href="/compare-sites" className="button">
                Compare two sites
              </Link>
              <Link href="/new-watch" className="button primary">
                <Icon name="plus" />
                Create a watch
              </Link>
            </>
          )
        }
      />
      <Loaded query={useWatches()}>
        {(watches) =>
          watches.length > 0 ? (
            <WatchTiles watches={watches} />
          ) : (
            <Empty title="No watches yet">
              A watch starts from your rivals’ web addresses, or from your competitors in a market.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

export default function WatchRoutes() {
  return (
    <Switch>
      <Route path="/watches" component={WatchList} />
      <Route path="/compare-sites">
        <EditorsOnly>
          <CompareSites />
        </EditorsOnly>
      </Route>
      <Route path="/new-watch">
        <EditorsOnly>
          <NewWatch />
        </EditorsOnly>
      </Route>
      <Route path={/^\/watches\/(?<name>[a-z0-9-]+)(?:\/runs\/(?<run>\d+))?(?:\/(?<view>[a-z]+))?\/?$/}>
        {({ name = "", run, view }) => <WatchPages key={name} {...{ name, run, view }} />}
      </Route>
      <Route component={NotFound} />
    </Switch>
  );
}
