import { useQuery } from "@tanstack/react-query";
import { pathOf, shortUrl } from "../../../watches/service/reports/wording.ts";
import type { PageComparison, PageComparisons, Watch } from "../../../watches/service/schemas.ts";
import { setParams, useParams } from "../address.ts";
import { client } from "../client.ts";
import { RemoveButton, Select } from "../parts/controls.tsx";
import { Badge, Heading } from "../parts/page.tsx";
import { STEADY } from "../parts/queries.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { Empty, JobView, Loaded } from "../parts/states.tsx";
import { Concepts, Links, PagePair, Terms } from "./findings.tsx";
import { NeedsOwnSite } from "./unexpected.tsx";
import { pageName } from "./wording.ts";

function likeness(similarity: number): string {
  if (similarity >= 0.5) return "Much alike";
  return similarity >= 0.15 ? "Somewhat alike" : "Little in common";
}

export function Compared({ watch, comparison }: { watch?: string; comparison: PageComparison }) {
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

function Comparisons({
  watch: { name, lastRun },
  ...body
}: {
  watch: Watch;
  ours: string;
  theirs?: string;
  site?: string;
}) {
  const started = useQuery({
    queryKey: ["comparison", name, lastRun?.id, body],
    queryFn: () => client.call("POST /v1/watches/{watch}/comparisons", { watch: name, body }),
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
          {shortUrl(chosen)}
          <RemoveButton label={`Clear ${shortUrl(chosen)}`} onClick={() => choose()} />
        </span>
      )}
    </div>
  );
}

function Choices({ watch }: { watch: Watch }) {
  const rivals = watch.sites.filter(({ isMine }) => !isMine);
  const site = useParams().get("site") ?? (rivals.length === 1 ? rivals[0].url : undefined);
  return (
    <div className="card">
      <div className="fields">
        <PageChoice watch={watch.name} side="ours" label="Find a page of yours" />
        {rivals.length > 1 && (
          <Select
            label="Rival"
            hideLabel
            value={site}
            none="All rivals"
            options={rivals.map(({ url, name }) => [url, name])}
            onChange={(url) => setParams({ site: url, theirs: undefined })}
          />
        )}
        {site && <PageChoice watch={watch.name} side="theirs" label="And one of theirs, if you like" site={site} />}
      </div>
    </div>
  );
}

export function ComparePages({ watch }: { watch: Watch }) {
  const params = useParams();
  const [ours, theirs, site] = ["ours", "theirs", "site"].map((name) => params.get(name) ?? undefined);
  // A followed item's own site is ours, though the settings name none.
  const hasOwnSite = watch.mine !== null || watch.sites.some(({ isMine }) => isMine);
  return (
    <>
      <Heading
        title="Compare pages"
        lead="Take any page of yours, and see what your rivals’ closest pages say that it doesn’t."
      />
      {hasOwnSite ? <Choices watch={watch} /> : <NeedsOwnSite watch={watch.name} />}
      {hasOwnSite && ours && <Comparisons {...{ watch, ours, theirs, site }} />}
    </>
  );
}
