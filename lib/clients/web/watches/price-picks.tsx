import { counted } from "../../../core/wording.ts";
import type { ProductPage } from "../../../watches/service/offers/price-picks.ts";
import type { Watch } from "../../../watches/service/schemas.ts";
import { client } from "../client.ts";
import { Button } from "../parts/controls.tsx";
import { NextPage, OutsideLink } from "../parts/lists.tsx";
import { Badge, Card } from "../parts/page.tsx";
import { useAction, useGet, usePages } from "../parts/queries.ts";
import { Loaded } from "../parts/states.tsx";
import { toast } from "../parts/toast.tsx";
import { useMayEdit } from "../session.ts";
import { money, pageName } from "./wording.ts";

function Amounts({ watch, page }: { watch: Watch; page: ProductPage }) {
  const canEdit = useMayEdit();
  const pick = useAction(async (amount: number) => {
    await client.call("POST /v1/watches/{watch}/picks", { watch: watch.name, body: { url: page.url, amount } });
    toast({ text: "Saved. From the next check, this holds for every page of this kind." });
  });
  return (
    <ul className="rows">
      {page.amounts.map(({ amount, currency, context, picked, selector }) => (
        <li key={selector}>
          <div>
            <strong>{money(amount, currency)}</strong> <span className="muted">shown as “{context}”</span>
          </div>
          {picked && <Badge tone="good">Picked</Badge>}
          {!picked && canEdit && (
            <Button
              disabled={pick.isPending}
              aria-label={`This is the price: ${money(amount, currency)}`}
              onClick={() => pick.mutate(amount)}
            >
              This is the price
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** The other amounts of a page whose price was read, in case that is wrong. */
export function OtherAmounts({ watch, url }: { watch: Watch; url: string }) {
  const call = { watch: watch.name, query: { q: url.slice(0, 2_000), limit: 20 } };
  return (
    <Loaded query={useGet("GET /v1/watches/{watch}/amounts", call)}>
      {({ pages }) => {
        const page = pages.find((each) => each.url === url);
        return page ? (
          <Amounts watch={watch} page={page} />
        ) : (
          <small>
            This page lists several things, or shows no amount. Name its prices with a selector in Settings.
          </small>
        );
      }}
    </Loaded>
  );
}

export function UnreadPrices({ watch }: { watch: Watch }) {
  const query = usePages(
    "GET /v1/watches/{watch}/amounts",
    { watch: watch.name, query: { limit: 3 } },
    watch.lastRun?.id,
  );
  const total = query.data?.pages[0].total;
  if (!total) return null;
  return (
    <Card
      title={`Not read: the price on ${counted(total, "page")}`}
      lead="Pick the price on one page, and the choice holds for every page of its kind on that site."
    >
      {query.data?.pages
        .flatMap(({ pages }) => pages)
        .map((page) => (
          <div key={page.url}>
            <OutsideLink url={page.url}>{`${pageName(page)}, at ${page.siteName}`}</OutsideLink>
            <Amounts watch={watch} page={page} />
          </div>
        ))}
      <NextPage query={query} />
    </Card>
  );
}
