import type { Watch } from "../../../watches/service/schemas.ts";
import { SectionBar } from "../parts/page.tsx";
import { POLL_MS, SLOW_POLL_MS, useGet } from "../parts/queries.ts";
import { EditorsOnly, Loaded, NotFound } from "../parts/states.tsx";
import { useMayEdit } from "../session.ts";
import { ComparePages } from "./compare.tsx";
import { KnownList } from "./known.tsx";
import { MatrixPage } from "./matrix/matrix-page.tsx";
import { MatchQueue } from "./matrix/queue.tsx";
import { OnlyTheirs } from "./matrix/rivals.tsx";
import { Prices } from "./prices.tsx";
import { RunPage } from "./run-page.tsx";
import { Settings } from "./settings.tsx";

const TABS = [
  ["", "What changed"],
  ["unexpected", "What they say"],
  ["prices", "Prices"],
  ["matrix", "Price matrix"],
  ["compare", "Compare pages"],
  ["known", "Known"],
  ["settings", "Settings"],
];

const isOfRun = (view: string): boolean => view === "" || view === "unexpected";

function View({ watch, run, view }: { watch: Watch; run?: string; view: string }) {
  if (isOfRun(view)) return <RunPage watch={watch} chosen={run} view={view} />;
  if (view === "prices") return <Prices watch={watch} />;
  if (view === "matrix") return <MatrixPage watch={watch} />;
  if (view === "theirs") return <OnlyTheirs watch={watch} />;
  if (view === "matches") {
    return (
      <EditorsOnly>
        <MatchQueue watch={watch} />
      </EditorsOnly>
    );
  }
  if (view === "compare") return <ComparePages watch={watch} />;
  if (view === "known") return <KnownList watch={watch.name} />;
  if (view !== "settings") return <NotFound />;
  return (
    <EditorsOnly>
      <Settings watch={watch} />
    </EditorsOnly>
  );
}

export function WatchPages({ name, run, view = "" }: { name: string; run?: string; view?: string }) {
  const watch = useGet(
    "GET /v1/watches/{watch}",
    { watch: name },
    {
      refetchInterval: ({ state: { data } }) => (data?.running ? POLL_MS : SLOW_POLL_MS),
      staleTime: 0,
    },
  );
  const mayEdit = useMayEdit();
  const tabs = TABS.filter(([tab]) => mayEdit || tab !== "settings").map(([tab, text]) => ({
    href: ["/watches", name, run && isOfRun(tab) && `runs/${run}`, tab].filter(Boolean).join("/"),
    text,
    isCurrent: tab === (view === "matches" || view === "theirs" ? "matrix" : view),
  }));
  return (
    <>
      <SectionBar parent={{ href: "/watches", text: "Watches" }} name={name} tabs={tabs} />
      <Loaded query={watch}>{(found) => <View watch={found} run={run} view={view} />}</Loaded>
    </>
  );
}
