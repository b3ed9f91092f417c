import { useState } from "react";
import type { MarketStatus, SourceStatus } from "../../../api/markets/schemas.ts";
import { fetchSource, sourceName, sourceOutcome } from "../../api-client/fetch-source.ts";
import { client } from "../client.ts";
import { Button, Form, Input, RemoveButton, Select } from "../parts/controls.tsx";
import { Badge, Card } from "../parts/page.tsx";
import { queryClient, useAction } from "../parts/queries.ts";
import { ErrorNotice } from "../parts/states.tsx";
import { useMayEdit } from "../session.ts";
import { relativeTime } from "../words.ts";

const INTERVALS = [
  ["1h", "Every hour"],
  ["6h", "Every 6 hours"],
  ["1d", "Every day"],
  ["1w", "Every week"],
] as const;

const BLANK = { url: "", every: "1d", item: "", header: "" };

/** A failure shows on the source's own row, so the status is fetched again either way. */
const useFetching = (market: string) =>
  useAction((source: string) => fetchSource(client, market, source).finally(() => queryClient.invalidateQueries()), {
    showsOwnError: true,
  });

function SourceRow({ market, source, isNew }: { market: string; source: SourceStatus; isNew: boolean }) {
  const { id, every, last, nextFetchAt } = source;
  const fetching = useFetching(market);
  const remove = useAction(() => client.call("DELETE /v1/markets/{market}/sources/{source}", { market, source: id }));
  const isBusy = isNew || fetching.isPending;
  const interval = INTERVALS.find(([value]) => value === every)?.[1] ?? `Every ${every}`;
  return (
    <li>
      <div>
        {sourceName(source)} {!isBusy && last?.error && <Badge tone="bad">Failed</Badge>}
        <small role="status">{isBusy ? "Fetching…" : sourceOutcome(source)}</small>
        <small>
          {interval}. {last && `Last fetched ${relativeTime(last.at)}, and next ${relativeTime(nextFetchAt)}.`}
        </small>
      </div>
      {useMayEdit() && (
        <>
          <Button disabled={isBusy} onClick={() => fetching.mutate(id)}>
            Fetch now
          </Button>
          <RemoveButton label={`Stop fetching from ${sourceName(source)}`} onClick={() => remove.mutate()} />
        </>
      )}
    </li>
  );
}

function NewSource({ market, onAdded }: { market: string; onAdded(source: string): void }) {
  const [fields, setFields] = useState(BLANK);
  const change = (changed: Partial<typeof BLANK>) => setFields({ ...fields, ...changed });
  const add = useAction(
    async () => {
      const { url, every, item, header } = fields;
      const [, name, value] = /^([^:]+):(.*)$/.exec(header) ?? [];
      const body = { url, every, item: item.trim() || undefined, headers: name ? { [name.trim()]: value.trim() } : {} };
      onAdded((await client.call("POST /v1/markets/{market}/sources", { market, body })).id);
      setFields(BLANK);
    },
    { showsOwnError: true },
  );
  return (
    <details>
      <summary>Add a source</summary>
      <Form onSubmit={() => add.mutate()}>
        <Input
          label="Address"
          hint="A Google Sheet, an Apify task or dataset, a game's page on Steam, or any export. It is kept secret."
          type="url"
          required
          autoComplete="off"
          value={fields.url}
          onChange={(url) => change({ url })}
        />
        <Select label="How often" options={INTERVALS} value={fields.every} onChange={(every) => change({ every })} />
        <Input
          label="The item that they all review"
          hint="Only if no column says so."
          value={fields.item}
          onChange={(item) => change({ item })}
        />
        <Input
          label="Header"
          hint="Only if the address needs one, such as “Authorization: Bearer …”. It is kept secret."
          type="password"
          pattern="[^:]+:.+"
          autoComplete="off"
          value={fields.header}
          onChange={(header) => change({ header })}
        />
        {add.error && <ErrorNotice error={add.error} />}
        <div className="actions">
          <Button type="submit" kind="primary" disabled={add.isPending}>
            Add and fetch
          </Button>
        </div>
      </Form>
    </details>
  );
}

export function Sources({ status: { market, sources } }: { status: MarketStatus }) {
  const mayEdit = useMayEdit();
  const first = useFetching(market);
  if (!mayEdit && sources.length === 0) return null;
  return (
    <Card
      title="Reviews that arrive by themselves"
      lead="New reviews are fetched on a schedule, and added to the market."
    >
      {sources.length > 0 && (
        <ul className="rows">
          {sources.map((source) => (
            <SourceRow
              key={source.id}
              market={market}
              source={source}
              isNew={first.isPending && first.variables === source.id}
            />
          ))}
        </ul>
      )}
      {mayEdit && <NewSource market={market} onAdded={first.mutate} />}
    </Card>
  );
}
