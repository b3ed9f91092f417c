import { useState } from "react";
import { Link } from "wouter";
import { withScheme } from "../../../core/urls.ts";
import { counted } from "../../../core/wording.ts";
import type { SiteComparison } from "../../../watches/service/schemas.ts";
import { address, setParams, useParams } from "../address.ts";
import { client } from "../client.ts";
import { Button, Checkbox, Form, Input } from "../parts/controls.tsx";
import { Card, Heading, Notes } from "../parts/page.tsx";
import { useAction } from "../parts/queries.ts";
import { ErrorNotice, JobView } from "../parts/states.tsx";
import { Compared } from "./compare.tsx";
import { Said } from "./unexpected.tsx";

/** Someone is waiting, and pages are fetched a second apart. */
const QUICK_PAGES = "50";

function Result({ mine, sites: [site], pair }: SiteComparison) {
  if (pair) return <Compared comparison={pair} />;
  return (
    <>
      <div className="page-head">
        <p>
          Read {counted(site.pages, "page")} of {site.name}, and {mine?.pages} of yours.
        </p>
        <Link className="button" href={address("/new-watch", { mine: mine?.url, rival: site.url })}>
          Watch this rival
        </Link>
      </div>
      <Notes notes={[...site.reasons, ...(mine?.reasons ?? []).map((reason) => `Your site: ${reason}`)]} />
      <Said site={site} />
    </>
  );
}

export function CompareSites() {
  const params = useParams();
  const job = params.get("job");
  const [typed, setTyped] = useState({
    ours: params.get("ours") ?? "",
    theirs: params.get("theirs") ?? "",
    most: params.get("most") ?? QUICK_PAGES,
    pagesOnly: params.has("pages"),
  });
  const set = (part: Partial<typeof typed>) => setTyped({ ...typed, ...part });
  const start = useAction(
    async () => {
      const { ours, theirs, most, pagesOnly } = typed;
      const body = { ours: withScheme(ours), theirs: withScheme(theirs), maxPages: Number(most), pagesOnly };
      const { id } = await client.call("POST /v1/comparisons", { body });
      setParams({ ours, theirs, most, pages: pagesOnly ? "1" : undefined, job: id }, { step: true });
    },
    { showsOwnError: true },
  );
  return (
    <>
      <Heading
        title="Compare two sites"
        lead="See once what a rival’s site says that yours doesn’t, without a watch."
      />
      <Form onSubmit={() => start.mutate()}>
        <Card title="Sites">
          <div className="fields">
            <Input label="Your site" inputMode="url" required value={typed.ours} onChange={(ours) => set({ ours })} />
            <Input
              label="Their site"
              inputMode="url"
              required
              value={typed.theirs}
              onChange={(theirs) => set({ theirs })}
            />
            {!typed.pagesOnly && (
              <Input
                label="Most pages of each"
                type="number"
                min={1}
                required
                value={typed.most}
                onChange={(most) => set({ most })}
              />
            )}
          </div>
          <Checkbox
            checked={typed.pagesOnly}
            onChange={(pagesOnly) => set({ pagesOnly, most: typed.most || QUICK_PAGES })}
          >
            Compare just these two pages
          </Checkbox>
          {start.error && <ErrorNotice error={start.error} />}
          <div className="actions">
            <Button type="submit" kind="primary" disabled={start.isPending}>
              Compare
            </Button>
          </div>
        </Card>
      </Form>
      {job && (
        <JobView<SiteComparison> key={job} id={job} doing="Reading both sites…">
          {(result) => <Result {...result} />}
        </JobView>
      )}
    </>
  );
}
