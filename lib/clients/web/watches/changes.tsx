import type { ReactNode } from "react";
import { Link } from "wouter";
import { capital, counted, signedPercent } from "../../../core/wording.ts";
import {
  editsByImportance,
  isUnread,
  rankOfSite,
  type SiteEdit,
  sitesByImportance,
} from "../../../watches/service/reports/importance.ts";
import type { SiteStatus } from "../../../watches/service/reports/report.ts";
import {
  availabilityInWords,
  pathOf,
  perPeriod,
  shareMoved,
  shortUrl,
} from "../../../watches/service/reports/wording.ts";
import type { AlertDelivery, Report, SiteReport, Watch } from "../../../watches/service/schemas.ts";
import { address } from "../address.ts";
import { LongList, OutsideLink } from "../parts/lists.tsx";
import { Badge, Card, Notes, numbered } from "../parts/page.tsx";
import { Empty } from "../parts/states.tsx";
import { timeText } from "../words.ts";
import { Diffs } from "./diffs.tsx";
import { Following } from "./following.tsx";
import { NotReported } from "./not-reported.tsx";
import { OurPrice } from "./our-price.tsx";
import { BeforeAndAfter } from "./pictures.tsx";
import { money, NEWS, pageName } from "./wording.ts";

const STATES = {
  ok: null,
  partial: <Badge tone="warn">Read in part</Badge>,
  unreachable: <Badge tone="bad">Could not be reached</Badge>,
  blocked: <Badge tone="bad">Does not let Compset in</Badge>,
};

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

const price = (amount: number, { currency, period }: { currency?: string; period?: string }): string =>
  money(amount, currency) + perPeriod(period);

function OfferLine({ offer }: { offer: SiteReport["newOffers"][number] }) {
  return (
    <>
      <PageLine url={offer.url} title={offer.name ?? offer.sku}>
        <OurPrice theirs={offer.price} {...offer} />
      </PageLine>
      {offer.price !== undefined && <strong>{price(offer.price, offer)}</strong>}
    </>
  );
}

function EditLine({ edit }: { edit: SiteEdit }) {
  const body = (
    <>
      <Diffs {...edit} />
      {edit.note && <small>{edit.note}</small>}
    </>
  );
  return "url" in edit ? (
    <PageLine url={edit.url} title={edit.title}>
      {body}
    </PageLine>
  ) : (
    <div>
      <OutsideLink url={edit.examples[0]}>On {counted(edit.pages, "page")}</OutsideLink>
      {body}
    </div>
  );
}

/** Counted from the report as it is shown, which leaves out what has been marked as known. */
function NewlySaid({ site, runPath }: { site: SiteReport; runPath: string }) {
  const count = Object.values(site.unexpected)
    .flat()
    .filter((finding) => finding.new).length;
  if (count === 0) return null;
  return (
    <p className="notice good">
      <Link href={address(`${runPath}/unexpected`, { site: site.url })}>
        {site.name} has started saying {counted(count, "thing")} that you don’t
      </Link>
    </p>
  );
}

function Site({ watch, site, runPath }: { watch: Watch; site: SiteReport; runPath: string }) {
  const { content, menus } = editsByImportance(site);
  return (
    <Card
      title={site.name}
      lead={`${counted(site.pages, "page")} read at ${shortUrl(site.url)}`}
      actions={STATES[site.state]}
    >
      <Notes notes={site.reasons} />
      <Group title="Now cheaper than you" entries={site.undercuts}>
        {(offer) => <OfferLine offer={offer} />}
      </Group>
      <Group title={NEWS.prices[1]} entries={site.prices}>
        {(change) => {
          const share = shareMoved(change);
          return (
            <>
              <PageLine url={change.url} title={change.name ?? change.sku}>
                <OurPrice theirs={change.to} {...change} />
              </PageLine>
              <Shift
                from={price(change.from, change.fromUnit ?? { currency: change.currency })}
                to={price(change.to, change)}
              />
              {share !== undefined && <Badge tone="warn">{signedPercent(share)}</Badge>}
            </>
          );
        }}
      </Group>
      <Group title="New offers" entries={site.newOffers}>
        {(offer) => <OfferLine offer={offer} />}
      </Group>
      <Group title="No longer listed" entries={site.withdrawnOffers}>
        {(offer) => <OfferLine offer={offer} />}
      </Group>
      <Group title="Availability" entries={site.availability}>
        {({ url, name, sku, from, to }) => (
          <>
            <PageLine url={url} title={name ?? sku} />
            <Shift from={availabilityInWords(from)} to={availabilityInWords(to)} />
          </>
        )}
      </Group>
      <Group title="Markup and page disagree" entries={site.disagreements ?? []}>
        {(offer) => (
          <>
            <OfferLine offer={offer} />
            <Badge>Markup: {price(offer.markedPrice, offer)}</Badge>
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
      <Group title="Edits" entries={content}>
        {(edit) => <EditLine edit={edit} />}
      </Group>
      <Group title="Before and after" entries={site.pictures}>
        {(page) => <BeforeAndAfter watch={watch.name} page={page} />}
      </Group>
      <NewlySaid site={site} runPath={runPath} />
      <Group title={NEWS.moved[1]} entries={site.moved}>
        {({ from, to, title }) => (
          <PageLine url={to} title={title}>
            <small>was {pathOf(from)}</small>
          </PageLine>
        )}
      </Group>
      {menus.length > 0 && (
        <details>
          <summary>Menus and footers: {counted(menus.flatMap(({ diffs }) => diffs).length, "edit")}</summary>
          <Group title="Menus and footers" entries={menus}>
            {(edit) => <EditLine edit={edit} />}
          </Group>
        </details>
      )}
      <NotReported watch={watch} site={site} />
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
      {alerts.map(({ target, label, state, reason, note, attempts, digestAt }) => (
        <li key={target}>
          <div>
            {capital(label)}
            <small>{state === "delivered" ? note : reason}</small>
          </div>
          {digestAt && attempts === 0 ? `In the digest of ${timeText(digestAt)}` : DELIVERIES[state]}
        </li>
      ))}
    </ul>
  );
}

function SiteRows({
  watch,
  sites,
  isMine,
}: {
  watch: Watch;
  sites: (SiteStatus & Partial<SiteReport>)[];
  isMine?(site: SiteStatus): boolean;
}) {
  return (
    <ul className="rows">
      {sites.map((site) => (
        <li key={site.url}>
          <div>
            <OutsideLink url={site.url}>{isMine?.(site) ? "Your own site" : site.name}</OutsideLink>
            <small>
              {site.pages > 0 && `${counted(site.pages, "page")} read at ${shortUrl(site.url)}. `}
              {site.first && site.pages > 0 && "This was the first look, so changes show from the next. "}
              {!site.first && site.pages > 0 && site.compared !== undefined && `${site.compared} compared. `}
              {site.reasons.join(" ")}
              {site.asOf && ` What is known of it is as of ${timeText(site.asOf)}.`}
            </small>
            <NotReported watch={watch} site={site} />
          </div>
          {STATES[site.state]}
        </li>
      ))}
    </ul>
  );
}

const hasNews = (site: SiteReport): boolean =>
  Number.isFinite(rankOfSite(site)) || site.unexpected.links.some((link) => link.new);

export function Changes({ watch, report: { run, summary, mine, sites, following } }: { watch: Watch; report: Report }) {
  const others = sites.filter((site) => !hasNews(site));
  const unread = [mine ?? [], others].flat().filter((site) => isUnread(site) || site.state === "partial");
  const quiet = others.filter((site) => !unread.includes(site));
  return (
    <>
      {summary.length > 0 && (
        <section className="card summary" aria-label="In short">
          {numbered(summary).map(([key, sentence]) => (
            <p key={key}>{sentence}</p>
          ))}
        </section>
      )}
      {sitesByImportance(sites.filter(hasNews)).map((site) => (
        <Site key={site.url} watch={watch} site={site} runPath={`/watches/${watch.name}/runs/${run.id}`} />
      ))}
      {following && <Following following={following} />}
      {unread.length > 0 && (
        <Card title={unread.every(isUnread) ? "Could not be checked" : "Could not be checked in full"}>
          <SiteRows watch={watch} sites={unread} isMine={(site) => site === mine} />
        </Card>
      )}
      {quiet.length > 0 && (
        <Card title={quiet.length === sites.length ? "No changes found" : "No changes found elsewhere"}>
          <SiteRows watch={watch} sites={quiet} />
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
