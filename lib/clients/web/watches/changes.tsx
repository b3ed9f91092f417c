import type { ReactNode } from "react";
import { Link } from "wouter";
import { capital, counted, signedPercent } from "../../../core/wording.ts";
import type { WordDiff } from "../../../watches/pages/report.ts";
import type { AlertDelivery, Report, SiteReport } from "../../../watches/service/schemas.ts";
import { availabilityInWords } from "../../../watches/service/wording.ts";
import { LongList, OutsideLink } from "../parts/lists.tsx";
import { Badge, Card, Notes, numbered } from "../parts/page.tsx";
import { Empty } from "../parts/states.tsx";
import { timeText } from "../words.ts";
import { Following } from "./following.tsx";
import { money, NEWS, pageName, pathOf, rivalName, siteName } from "./wording.ts";

const STATES = {
  ok: null,
  partial: <Badge tone="warn">Read in part</Badge>,
  unreachable: <Badge tone="bad">Could not be reached</Badge>,
  blocked: <Badge tone="bad">Does not let Compset in</Badge>,
};

const KINDS = ["prices", "availability", "added", "removed", "moved", "changed", "siteWide"] as const;
const MARKS = { same: "span", added: "ins", removed: "del" } as const;

function Diffs({ diffs, clipped }: { diffs: WordDiff[]; clipped?: boolean }) {
  return (
    <>
      <LongList entries={diffs} first={4}>
        {(shown) =>
          numbered(shown).map(([passage, diff]) => (
            <p key={passage} className="diff">
              {numbered(diff).map(([key, { kind, text }]) => {
                const Mark = MARKS[kind];
                return <Mark key={key}>{text}</Mark>;
              })}
            </p>
          ))
        }
      </LongList>
      {clipped && <small>These edits are very long, so only their start is shown.</small>}
    </>
  );
}

function Group<Entry>({
  title,
  entries,
  children,
}: {
  title: string;
  entries: Entry[];
  children(entry: Entry): ReactNode;
}) {
  if (entries.length === 0) return null;
  return (
    <div className="group">
      <h3>{capital(title)}</h3>
      <LongList entries={entries}>
        {(shown) => (
          <ul className="rows">
            {numbered(shown).map(([key, entry]) => (
              <li key={key}>{children(entry)}</li>
            ))}
          </ul>
        )}
      </LongList>
    </div>
  );
}

function PageLine({ url, title, children }: { url: string; title?: string; children?: ReactNode }) {
  return (
    <div>
      <OutsideLink url={url}>{pageName({ url, title })}</OutsideLink>
      {title && <small>{pathOf(url)}</small>}
      {children}
    </div>
  );
}

const Shift = ({ from, to }: { from: string; to: string }) => (
  <span>
    <span className="muted">{from} → </span>
    <strong>{to}</strong>
  </span>
);

function Site({ site }: { site: SiteReport }) {
  return (
    <Card
      title={rivalName(site)}
      lead={`${counted(site.pages, "page")} read at ${siteName(site.url)}`}
      actions={STATES[site.state]}
    >
      <Notes notes={site.reasons} />
      <Group title={NEWS.prices[1]} entries={site.prices}>
        {({ url, name, sku, from, to, currency }) => (
          <>
            <PageLine url={url} title={name ?? sku} />
            <Shift from={money(from, currency)} to={money(to, currency)} />
            {from > 0 && <Badge tone="warn">{signedPercent(to / from - 1)}</Badge>}
          </>
        )}
      </Group>
      <Group title="Availability" entries={site.availability}>
        {({ url, name, sku, from, to }) => (
          <>
            <PageLine url={url} title={name ?? sku} />
            <Shift from={availabilityInWords(from)} to={availabilityInWords(to)} />
          </>
        )}
      </Group>
      <Group title={NEWS.added[1]} entries={site.added}>
        {(page) => <PageLine {...page} />}
      </Group>
      <Group title={NEWS.removed[1]} entries={site.removed}>
        {(page) => (
          <div>
            {pageName(page)}
            <small>{pathOf(page.url)}</small>
          </div>
        )}
      </Group>
      <Group title={NEWS.moved[1]} entries={site.moved}>
        {({ from, to, title }) => (
          <PageLine url={to} title={title}>
            <small>was {pathOf(from)}</small>
          </PageLine>
        )}
      </Group>
      <Group title={NEWS.siteWide[1]} entries={site.siteWide}>
        {(edit) => (
          <div>
            <OutsideLink url={edit.examples[0]}>On {counted(edit.pages, "page")}</OutsideLink>
            <Diffs {...edit} />
          </div>
        )}
      </Group>
      <Group title={NEWS.changed[1]} entries={site.changed}>
        {(page) => (
          <PageLine url={page.url} title={page.title}>
            <Diffs {...page} />
          </PageLine>
        )}
      </Group>
      <Group title="Pages that need a browser, and were not compared" entries={site.needsBrowser}>
        {(url) => <PageLine url={url} />}
      </Group>
    </Card>
  );
}

const DELIVERIES = {
  pending: <Badge>Sending</Badge>,
  delivered: <Badge tone="good">Sent</Badge>,
  failed: <Badge tone="bad">Not sent</Badge>,
};

export function Deliveries({ alerts }: { alerts: AlertDelivery[] }) {
  return (
    <ul className="rows">
      {alerts.map(({ target, label, state, reason, attempts, digestAt }) => (
        <li key={target}>
          <div>
            {capital(label)}
            {state !== "delivered" && <small>{reason}</small>}
          </div>
          {digestAt && attempts === 0 ? `In the digest of ${timeText(digestAt)}` : DELIVERIES[state]}
        </li>
      ))}
    </ul>
  );
}

const hasNews = (site: SiteReport): boolean => KINDS.some((kind) => site[kind].length > 0);

export function Changes({ watch, report: { run, sites, following } }: { watch: string; report: Report }) {
  const quiet = sites.filter((site) => !hasNews(site));
  return (
    <>
      {run.counts.unexpected > 0 && (
        <p className="notice good">
          <Link href={`/watches/${watch}/runs/${run.id}/unexpected`}>
            They have started saying {counted(run.counts.unexpected, "thing")} that you don’t
          </Link>
        </p>
      )}
      {sites.filter(hasNews).map((site) => (
        <Site key={site.url} site={site} />
      ))}
      {following && <Following following={following} />}
      {quiet.length > 0 && (
        <Card title={quiet.length === sites.length ? "No changes found" : "No changes found elsewhere"}>
          <ul className="rows">
            {quiet.map((site) => (
              <li key={site.url}>
                <div>
                  <OutsideLink url={site.url}>{rivalName(site)}</OutsideLink>
                  <small>
                    {counted(site.pages, "page")} read at {siteName(site.url)}.{" "}
                    {site.first && site.pages > 0 && "This was the first look, so changes show from the next. "}
                    {site.needsBrowser.length > 0 &&
                      `${counted(site.needsBrowser.length, "page")} could be read only by a browser. `}
                    {site.reasons.join(" ")}
                  </small>
                </div>
                {STATES[site.state]}
              </li>
            ))}
          </ul>
        </Card>
      )}
      {sites.length === 0 && !following && <Empty title="No site was read" />}
      {run.alerts.length > 0 && (
        <Card title="Alerts">
          <Deliveries alerts={run.alerts} />
        </Card>
      )}
    </>
  );
}
