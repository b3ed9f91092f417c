import { capital, counted } from "../../../core/wording.ts";
import type { Concept, Term, Unexpected } from "../../../watches/pages/report.ts";
import { shortUrl } from "../../../watches/service/reports/wording.ts";
import { LongList, OutsideLink } from "../parts/lists.tsx";
import { Badge } from "../parts/page.tsx";
import { MarkKnown } from "./known.tsx";
import { pageName } from "./wording.ts";

const NEW = <Badge tone="warn">New</Badge>;

export const newFirst = <Entry extends { new?: boolean }>(entries: Entry[]): Entry[] =>
  entries.toSorted((a, b) => Number(b.new ?? false) - Number(a.new ?? false));

interface TermsProps {
  watch?: string;
  terms: (Term & { examples?: string[] })[];
  first: number;
}

export function Terms({ watch, terms, first }: TermsProps) {
  if (terms.length === 0) return null;
  return (
    <LongList entries={newFirst(terms)} first={first}>
      {(shown) => (
        <ul className="chips">
          {shown.map(({ term, score, examples, new: isNew }) => (
            <li key={term} className="chip" title={score === 1 ? "You never say it" : "You say it less than they do"}>
              <OutsideLink url={examples?.[0]}>{term}</OutsideLink>
              {isNew && NEW}
              <MarkKnown watch={watch} kind="terms" mark={term} />
            </li>
          ))}
        </ul>
      )}
    </LongList>
  );
}

export function Concepts({ watch, concepts }: { watch?: string; concepts: Concept[] }) {
  if (concepts.length === 0) return null;
  return (
    <LongList entries={concepts} first={2}>
      {(shown) => (
        <ul className="concepts">
          {shown.map(({ terms, example }) => (
            <li key={terms.join()}>
              <div>
                <strong>{capital(terms.join(", "))}</strong>
                <q>{example}</q>
              </div>
              <MarkKnown watch={watch} kind="concepts" mark={terms.join(" ")} />
            </li>
          ))}
        </ul>
      )}
    </LongList>
  );
}

export function Links({ watch, links }: { watch?: string; links: Unexpected["links"] }) {
  return (
    <LongList entries={newFirst(links)}>
      {(shown) => (
        <ul className="rows">
          {shown.map(({ site, urls, pages, new: isNew }) => (
            <li key={site}>
              <div>
                <OutsideLink url={urls[0]}>{urls.length === 1 ? shortUrl(urls[0]) : site}</OutsideLink> {isNew && NEW}
                <small>
                  {counted(urls.length, "link")}, from {counted(pages, "page")} of theirs
                </small>
              </div>
              <MarkKnown watch={watch} kind="links" mark={site} />
            </li>
          ))}
        </ul>
      )}
    </LongList>
  );
}

interface Page {
  url: string;
  title: string;
}

/** Their page beside ours. */
export function PagePair({ theirs, ours, isNew }: { theirs: Page; ours: Page | null; isNew?: boolean }) {
  return (
    <div className="page-pair">
      <div>
        <small>Their page</small>
        <OutsideLink url={theirs.url}>{pageName(theirs)}</OutsideLink> {isNew && NEW}
      </div>
      <div>
        <small>Yours</small>
        {ours ? <OutsideLink url={ours.url}>{pageName(ours)}</OutsideLink> : "You have no page like it"}
      </div>
    </div>
  );
}
