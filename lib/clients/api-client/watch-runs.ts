import type { Report, Run } from "../../watches/service/reports/report.ts";
import { joinReport } from "../../watches/service/reports/report-pages.ts";
import type { Client } from "./client.ts";
import { ServiceError } from "./service-error.ts";

/** An embedded service ends with its command, so the quick retries of an alert are waited for. */
const ALERT_WAIT = { attempts: 3, milliseconds: 30_000 };

/** A whole report, however many pages it comes in. */
export async function readReport(client: Client, name: string, run: number | "latest" = "latest"): Promise<Report> {
  const read = (id: number | "latest", cursor?: string) =>
    client.page("GET /v1/watches/{watch}/runs/{run}/report", { watch: name, run: id }, cursor);
  // By its number, since another run may end between two pages.
  const pages = [await read(run)];
  while (pages.at(-1)?.next) pages.push(await read(pages[0].run.id, pages.at(-1)?.next));
  const { next: _, ...report } = joinReport(pages);
  return report;
}

/** Runs a watch, or joins its run under way, and gives the report. Throws if the run fails. */
export async function runWatch(client: Client, name: string, onProgress?: (run: Run) => void): Promise<Report> {
  const { id } = await client.call("POST /v1/watches/{watch}/runs", { watch: name });
  const until = (isOver: (run: Run) => boolean) =>
    client.until("GET /v1/watches/{watch}/runs/{run}", { watch: name, run: id }, isOver);
  const ended = await until((run) => {
    onProgress?.(run);
    return run.state === "done" || run.state === "failed";
  });
  if (ended.error) throw ServiceError.of(ended.error);

  const giveUpAt = Date.now() + ALERT_WAIT.milliseconds;
  const isSettled = ({ alerts }: Run): boolean =>
    Date.now() > giveUpAt ||
    alerts.every(({ state, attempts, digestAt }) => state !== "pending" || digestAt || attempts >= ALERT_WAIT.attempts);
  if (!isSettled(ended)) await until(isSettled);
  return readReport(client, name, id);
}
