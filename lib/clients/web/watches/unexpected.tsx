import { useState } from "react";
import { Link } from "wouter";
import type { Report, SiteReport, Watch } from "../../../watches/service/schemas.ts";
import { setParams, useParams } from "../address.ts";
import { Select } from "../parts/controls.tsx";
import { LongList } from "../parts/lists.tsx";
import { Card, Notes } from "../parts/page.tsx";
import { Empty } from "../parts/states.tsx";
import { useMayEdit } from "../session.ts";
import { Concepts, Links, newFirst, PagePair, Terms } from "./findings.tsx";
import { MarkKnown } from "./known.tsx";
import { pageName } from "./wording.ts";

export function NeedsOwnSite({ watch }: { watch: string }) {
  return (
    <Empty title="This needs your own site">
      Compset sets your rivals’ pages against yours.
      {useMayEdit() && (
        <Link className="button" href={`/watches/${watch}/settings`}>
          Add your site
        </Link>
      )}
    </Empty>
  );
}

export function Said({ watch, site }: { watch?: string; site: SiteReport }) {
  const { terms, pages, links } = site.unexpected;
  const tip = useMayEdit() && watch ? " Tick one off if you know of it already." : "";
  if (terms.length + pages.length + links.length === 0) {
    return site.pages > 0 ? (
      <Empty title="Nothing unexpected">{site.name} says nothing that you don’t.</Empty>
    ) : (
      <Empty title={`${site.name} could not be read`}>{site.reasons.join(" ")}</Empty>
    );
  }
  return (
    <>
      {terms.length > 0 && (
        <Card title="Words" lead={`${site.name} uses these, and your site hardly does.${tip}`}>
          <Terms watch={watch} terms={terms} first={20} />
        </Card>
      )}
      {pages.length > 0 && (
        <Card title="Pages" lead="Each of theirs beside your closest page, with the words and ideas that yours lacks.">
          <LongList entries={newFirst(pages)} first={5}>
            {(shown) =>
              shown.map((page) => (
                <div key={page.url} className="group">
                  <div className="page-head">
                    <PagePair theirs={page} ours={page.closest} isNew={page.new} />
                    <MarkKnown watch={watch} kind="pages" mark={page.url} name={pageName(page)} />
                  </div>
                  <Terms watch={watch} terms={page.terms.slice(0, 8)} first={8} />
                  <Concepts watch={watch} concepts={page.concepts} />
                </div>
              ))
            }
          </LongList>
        </Card>
      )}
      {links.length > 0 && (
        <Card title="Links" lead="Sites that they link to and you don’t: often their partners and suppliers.">
          <Links watch={watch} links={links} />
        </Card>
      )}
    </>
  );
}

export function Unexpected({ watch, report: { mine, sites } }: { watch: Watch; report: Report }) {
  const chosen = useParams().get("site");
  const hasNew = ({ unexpected }: SiteReport) =>
    Object.values(unexpected)
      .flat()
      .some((finding) => finding.new);
  const [opening] = useState(() => (sites.find(hasNew) ?? sites.at(0))?.url);
  if (!mine) {
    return watch.mine ? (
      <Empty title="This check did not read your site">The next one will.</Empty>
    ) : (
      <NeedsOwnSite watch={watch.name} />
    );
  }
  const site = sites.find(({ url }) => url === (chosen ?? opening)) ?? sites.at(0);
  if (!site) return <Empty title="No rival’s site was read" />;
  return (
    <>
      {mine.state !== "ok" && (
        <Notes tone="warn" notes={["Your own site could not be read in full.", ...mine.reasons]} />
      )}
      {sites.length > 1 && (
        <Select
          label="Rival"
          value={site.url}
          options={sites.map((one) => [one.url, one.name])}
          onChange={(url) => setParams({ site: url })}
        />
      )}
      {mine.pages > 0 || site.unexpected.pages.length > 0 ? (
        <Said key={site.url} watch={watch.name} site={site} />
      ) : null}
    </>
  );
}
