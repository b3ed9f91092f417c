import { Component, lazy, type ReactNode, Suspense, useEffect, useRef } from "react";
import { Route, Switch, useLocation } from "wouter";
import { useParams } from "../address.ts";
import { useGet } from "../parts/queries.ts";
import { EditorsOnly, ErrorNotice, Loaded, Loading, NotFound } from "../parts/states.tsx";
import { Toasts } from "../parts/toast.tsx";
import { MayEdit, session } from "../session.ts";
import { Home } from "./home.tsx";
import { MarketPages } from "./market-pages.tsx";
import { SignIn } from "./sign-in.tsx";
import { TopBar } from "./top-bar.tsx";

const Setup = lazy(() => import("../setup/setup.tsx"));
const Watches = lazy(() => import("../watches/watch-routes.tsx"));

/** Mostly for a script that a newer release has replaced since the page was opened. */
class Boundary extends Component<{ path: string; children: ReactNode }, { path?: string; hasFailed?: boolean }> {
  override state = { path: this.props.path, hasFailed: false };

  static getDerivedStateFromError = () => ({ hasFailed: true });
  static getDerivedStateFromProps = ({ path }: { path: string }, state: { path?: string }) =>
    path === state.path ? null : { path, hasFailed: false };

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    return <ErrorNotice error={new Error("This page could not be shown.")} retry={() => location.reload()} />;
  }
}

function Pages() {
  return (
    <Switch>
      <Route path="/" component={Home} />
      <Route path="/new-market">
        <EditorsOnly>
          <Setup />
        </EditorsOnly>
      </Route>
      <Route path="/markets/:market/:view?">
        {({ market, view }) => <MarketPages key={market} name={market} view={view} />}
      </Route>
      <Route path={/^\/(watches(\/.*)?|new-watch|compare-sites)$/} component={Watches} />
      <Route component={NotFound} />
    </Switch>
  );
}

function SignedIn() {
  const caller = useGet("GET /v1/me", {});
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const view = `${path} ${useParams().get("item")}`;
  const lastView = useRef(view);
  // As after a page load, a new view is read from its top.
  useEffect(() => {
    if (lastView.current === view) return;
    lastView.current = view;
    if (!document.activeElement?.closest(".tabs, .search")) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view]);
  return (
    <>
      <button type="button" className="skip button" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <TopBar isReadOnly={caller.data?.role === "read"} />
      <main ref={main} tabIndex={-1}>
        <Boundary path={path}>
          <Suspense fallback={<Loading />}>
            <Loaded query={caller}>
              {({ role }) => (
                <MayEdit value={role === "admin"}>
                  <Pages />
                </MayEdit>
              )}
            </Loaded>
          </Suspense>
        </Boundary>
      </main>
      <Toasts />
    </>
  );
}

export function App() {
  const { token, refused } = session.use();
  return token ? <SignedIn key={token} /> : <SignIn refused={refused} />;
}
