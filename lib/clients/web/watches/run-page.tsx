import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { counted } from "../../../core/wording.ts";
import { joinReport } from "../../../watches/service/reports/report-pages.ts";
import type { Run, Watch } from "../../../watches/service/schemas.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { Button } from "../parts/controls.tsx";
import { NextPage } from "../parts/lists.tsx";
import { Badge, Heading } from "../parts/page.tsx";
import { isOver, useAction, usePages } from "../parts/queries.ts";
import { Empty, ErrorNotice, Loaded, Progress } from "../parts/states.tsx";
import { useMayEdit } from "../session.ts";
import { relativeTime, timeText } from "../words.ts";
import { Changes } from "./changes.tsx";
import { Unexpected } from "./unexpected.tsx";
import { Troubles } from "./watch-tiles.tsx";
import { newsOf, watching } from "./wording.ts";

function Actions({ watch: { name, paused, running }, view }: { watch: Watch; view: string }) {
  const start = useAction(() =>
    client
      .call("POST /v1/watches/{watch}/runs", { watch: name })
      .then(() => navigate(`/watches/${name}${view && `/${view}`}`, { replace: true })),
  );
  const pause = useAction(() => client.call("PATCH /v1/watches/{watch}", { watch: name, body: { paused: !paused } }));
  return (
    <>
      <Button onClick={() => pause.mutate()}>{paused ? "Resume" : "Pause"}</Button>
      <Button kind="primary" disabled={start.isPending || running !== undefined} onClick={() => start.mutate()}>
        Check now
      </Button>
    </>
  );
}

function summaryOf(run: Run): string {
  if (!isOver(run)) return "Checking…";
  if (run.state === "failed") return "";
  const news = newsOf(run);
  if (news.length > 0) return `${news.slice(0, 3).join(", ")}${news.length > 3 ? " and more" : ""}`;
  return run.id === 1 ? "First look" : "No news";
}

function Report({ watch, id, view }: { watch: Watch; id: string; view: string }) {
  const report = useQuery({
    queryKey: ["report", watch.name, id],
    queryFn: async () =>
      joinReport(await client.pages("GET /v1/watches/{watch}/runs/{run}/report", { watch: watch.name, run: id })),
    refetchInterval: ({ state }) =>
      state.data?.run.alerts.some((alert) => alert.state === "pending" && !alert.digestAt) ? 3000 : false,
  });
  return (
    <Loaded query={report}>
      {(found) =>
        view === "" ? <Changes watch={watch} report={found} /> : <Unexpected watch={watch} report={found} />
      }
    </Loaded>
  );
}

function Timeline({ watch, runs, shown, view }: { watch: string; runs: Run[]; shown?: string; view: string }) {
  return (
    <ol>
      {runs.map((run) => (
        <li key={run.id} className={newsOf(run).length > 0 ? "news" : undefined}>
          <Link href={`/watches/${watch}/runs/${run.id}${view && `/${view}`}`} aria-current={String(run.id) === shown}>
            <strong>{timeText(run.startedAt)}</strong>
            <small>{summaryOf(run)}</small>
            <Troubles run={run} />
          </Link>
        </li>
      ))}
    </ol>
  );
}

export function RunPage({ watch, chosen, view }: { watch: Watch; chosen?: string; view: string }) {
  const { name, running, lastRun, nextRunAt } = watch;
  const stamp = [running?.id, lastRun?.id, lastRun?.alerts];
  const runs = usePages("GET /v1/watches/{watch}/runs", { watch: name, query: { limit: 10 } }, stamp);
  const listed = runs.data?.pages.flatMap((page) => page.runs) ?? [];
  const shown = chosen ?? (lastRun && String(lastRun.id));
  const failure = [lastRun, ...listed].find((run) => String(run?.id) === shown)?.error;
  return (
    <>
      <Heading
        title={view === "" ? "What changed" : "What they say that you don’t"}
        lead={
          <>
            {watching(watch)}{" "}
            {nextRunAt ? (
              !running && `Next ${Date.parse(nextRunAt) > Date.now() ? relativeTime(nextRunAt) : "in a moment"}.`
            ) : (
              <Badge>Paused</Badge>
            )}
          </>
        }
        actions={useMayEdit() && <Actions watch={watch} view={view} />}
      />
      <div className="with-timeline">
        <div className="stack">
          {running && (
            <div className="card">
              <Progress text={running.activity ?? "Starting"} value={running.progress} />
              <small>{counted(running.pages, "page")} read so far. You can leave this page.</small>
            </div>
          )}
          {failure && <ErrorNotice error={ServiceError.of(failure)} />}
          {shown && !failure && shown !== String(running?.id) && (
            <Report key={shown} watch={watch} id={shown} view={view} />
          )}
          {!shown && !running && (
            <Empty title="Not checked yet">
              The first check shows where things stand. Changes show from the second.
            </Empty>
          )}
        </div>
        <nav className="timeline" aria-label="Checks">
          <h2>Checks</h2>
          <Loaded query={runs}>
            {() =>
              listed.length > 0 ? (
                <Timeline watch={name} runs={listed} shown={shown} view={view} />
              ) : (
                <small>None yet.</small>
              )
            }
          </Loaded>
          <NextPage query={runs} />
        </nav>
      </div>
    </>
  );
}
