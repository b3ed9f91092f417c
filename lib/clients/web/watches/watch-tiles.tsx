import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { counted } from "../../../core/wording.ts";
import type { Run, Watch } from "../../../watches/service/schemas.ts";
import { client } from "../client.ts";
import { DeleteButton } from "../parts/controls.tsx";
import { Badge, Notes } from "../parts/page.tsx";
import { useAction } from "../parts/queries.ts";
import { useMayEdit } from "../session.ts";
import { relativeTime } from "../words.ts";
import { newsOf, watching } from "./wording.ts";

/** What went wrong in a run, if anything did. */
export function Troubles({ run: { state, siteStates, alerts } }: { run: Run }) {
  const unread = siteStates.unreachable + siteStates.blocked;
  return (
    <>
      {state === "failed" && <Badge tone="bad">Failed</Badge>}
      {unread > 0 && <Badge tone="warn">{counted(unread, "site")} not read</Badge>}
      {siteStates.partial > 0 && <Badge tone="warn">{counted(siteStates.partial, "site")} read in part</Badge>}
      {alerts.some((alert) => alert.state === "failed") && <Badge tone="bad">Alert not sent</Badge>}
    </>
  );
}

export function DeleteWatch({ name }: { name: string }) {
  const remove = useAction(() =>
    client.call("DELETE /v1/watches/{watch}", { watch: name }).then(() => navigate("/watches")),
  );
  return (
    <DeleteButton
      what="this watch"
      loses={`The reports and price history of “${name}” will be erased.`}
      onDelete={remove.mutate}
    />
  );
}

function Unreadable({ watch: { name, error } }: { watch: Watch }) {
  return (
    <li className="card">
      <h2>{name}</h2>
      <Notes tone="bad" notes={[error?.message]} />
      <div className="actions">{useMayEdit() && <DeleteWatch name={name} />}</div>
    </li>
  );
}

function Tile({ watch }: { watch: Watch }) {
  const { name, paused, running, lastRun } = watch;
  const news = lastRun ? newsOf(lastRun) : [];
  return (
    <li className="tile">
      <h2>
        <Link href={`/watches/${name}`}>{name}</Link> {paused && <Badge>Paused</Badge>}{" "}
        {running ? <Badge tone="good">Checking now</Badge> : lastRun && <Troubles run={lastRun} />}
      </h2>
      <p>{watching(watch)}</p>
      {news.length > 0 && (
        <ul className="chips">
          {news.map((text) => (
            <li key={text} className="chip">
              {text}
            </li>
          ))}
        </ul>
      )}
      <small>
        {lastRun ? `Checked ${relativeTime(lastRun.startedAt)}` : "Not checked yet"}
        {lastRun?.state === "done" && news.length === 0 && ". No news"}
      </small>
    </li>
  );
}

export function WatchTiles({ watches }: { watches: Watch[] }) {
  return (
    <ul className="tiles wide">
      {watches.map((watch) =>
        watch.error ? <Unreadable key={watch.name} watch={watch} /> : <Tile key={watch.name} watch={watch} />,
      )}
    </ul>
  );
}
