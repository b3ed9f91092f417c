import { useQuery } from "@tanstack/react-query";
import type { PageComparison, PageComparisons, Watch } from "../../../watches/service/schemas.ts";
import { setParams, useParams } from "../address.ts";
import { client } from "../client.ts";
import { RemoveButton, Select } from "../parts/controls.tsx";
import { Badge, Heading } from "../parts/page.tsx";
import { STEADY, useGet } from "../parts/queries.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { Empty, JobView, Loaded } from "../parts/states.tsx";
import { Concepts, Links, PagePair, Terms } from "./findings.tsx";
import { NeedsOwnSite } from "./unexpected.tsx";
import { pageName, pathOf, siteName } from "./wording.ts";

function likeness(similarity: number): string {
  if (similarity >= 0.5) return "Much alike";
  return similarity >= 0.15 ? "Somewhat alike" : "Little in common";
}

function Compared({ watch, comparison }: { watch: string; comparison: PageComparison }) {
  const { ours, theirs, similarity, terms, concepts, links } = comparison;
  return (
    <div className="card">
      <div className="page-head">
        <PagePair theirs={theirs} ours={ours} />
        <Badge>{likeness(similarity)}</Badge>
      </div>
      {terms.length + concepts.length + links.length === 0 && (
        <p className="muted">It says nothing that yours doesn’t.</p>
      )}
      <Terms watch={watch} terms={terms} first={15} />
      <Concepts watch={watch} concepts={concepts} />
      {links.length > 0 && <Links watch={watch} links={links} />}
    </div>
  );
}

function Comparisons({ watch: { name, lastRun }, ours, theirs }: { watch: Watch; ours: string; theirs?: string }) {
  const started = useQuery({
    queryKey: ["comparison", name, lastRun?.id, ours, theirs],
    queryFn: () => client.call("POST /v1/watches/{watch}/comparisons", { watch: name, body: { ours, theirs } }),
    staleTime: Number.POSITIVE_INFINITY,
    ...STEADY,
  });
  return (
    <Loaded query={started}>
      {({ id }) => (
        <JobView<PageComparisons> id={id} doing="Comparing…">
          {({ comparisons }) =>
            comparisons.length === 0 ? (
              <Empty title="No rival has a page like it" />
            ) : (
              comparisons.map((comparison) => (
                <Compared key={comparison.theirs.url} watch={name} comparison={comparison} />
              ))
            )
          }
        </JobView>
      )}
    </Loaded>
  );
}

function PageChoice({ watch, side, label, site }: { watch: string; side: string; label: string; site?: string }) {
  const chosen = useParams().get(side);
  const choose = (url?: string) => setParams({ [side]: url }, { step: true });
  return (
    <div className="stack tight">
      <SearchBox
        label={label}
        source={[watch, site]}
        search={async (q, signal) => {
          const { pages } = await client.call(
            "GET /v1/watches/{watch}/pages",
            { watch, query: { q, site, limit: 8 } },
            signal,
          );
          return pages.map((page) => ({ id: page.url, name: pageName(page), detail: pathOf(page.url) }));
        }}
        onPick={({ id }) => choose(id)}
      />
      {chosen && (
        <span className="chip">
          {siteName(chosen)}
          <RemoveButton label={`Clear ${siteName(chosen)}`} onClick={() => choose()} />
        </span>
      )}
    </div>
  );
}

function Choices({ watch }: { watch: Watch }) {
  const params = useParams();
  const report = useGet(
    "GET /v1/watches/{watch}/runs/{run}/report",
    { watch: watch.name, run: "latest" },
    {
      enabled: watch.follow !== null,
    },
  );
  const sites = report.data?.sites.map(({ url }) => url) ?? watch.rivals;
  const site = params.get("site") ?? sites.at(0);
  return (
    <div className="card">
      <div className="fields">
        <PageChoice watch={watch.name} side="ours" label="Find a page of yours" />
        {sites.length > 1 && (
          <Select
            label="Rival"
            hideLabel
            value={site}
            options={sites.map((url) => [url, siteName(url)])}
            onChange={(url) => setParams({ site: url })}
          />
        )}
        {site && <PageChoice watch={watch.name} side="theirs" label="And one of theirs, if you like" site={site} />}
      </div>
    </div>
  );
}

export function ComparePages({ watch }: { watch: Watch }) {
  const params = useParams();
  const ours = params.get("ours");
  return (
    <>
      <Heading
        title="Compare pages"
        lead="Take any page of yours, and see what your rivals’ closest pages say that it doesn’t."
      />
      {watch.mine ? <Choices watch={watch} /> : <NeedsOwnSite watch={watch.name} />}
      {watch.mine && ours && <Comparisons watch={watch} ours={ours} theirs={params.get("theirs") ?? undefined} />}
    </>
  );
}
