import { counted } from "../../../core/wording.ts";
import type { Platform } from "../../../platform/platform.ts";
import { UNCHANGED } from "../../../platform/records.ts";
import type { Alert } from "../../alerts/index.ts";
import { type OwedAlert, type RunRecord, runKey, type WatchRecord } from "../records.ts";
import { byImportance, countNews, countsInWords, inLines, newsOf, worthAnAlert } from "../reports/news.ts";
import type { AlertDelivery } from "../reports/report.ts";
import { readWholeReport } from "../reports/stored-report.ts";
import { watchLink } from "./send-alert.ts";

/** What an owed alert is about. */
export interface Subject {
  compose(watch: WatchRecord): Promise<Alert>;
  /** Records how the delivery stands, where users look for it. */
  show(fields: Partial<AlertDelivery>): Promise<void>;
}

type Reported = RunRecord & Required<Pick<RunRecord, "report">>;

/** A digest can span thousands of runs. */
const AT_ONCE = 8;

async function inBatches<Input, Output>(inputs: Input[], act: (input: Input) => Promise<Output>): Promise<Output[]> {
  const outputs: Output[] = [];
  for (let at = 0; at < inputs.length; at += AT_ONCE)
    outputs.push(...(await Promise.all(inputs.slice(at, at + AT_ONCE).map(act))));
  return outputs;
}

const briefly = ({ run: { id, startedAt, endedAt, counts } }: RunRecord) => ({ id, startedAt, endedAt, counts });

async function runAlert(platform: Platform, { name }: WatchRecord, record: Reported): Promise<Omit<Alert, "id">> {
  const findings = await readWholeReport(platform.data, record.report);
  const news = worthAnAlert(newsOf(findings), record);
  return {
    type: "news",
    watch: name,
    title: `${name}: ${countsInWords(countNews(news))}`,
    summary: inLines(news).map(({ text }) => text),
    link: `${watchLink(platform, name)}/runs/${record.run.id}`,
    payload: { run: briefly(record), ...findings },
  };
}

/** The most important kinds first, and within a kind the latest news. Each line has its day. */
async function digestAlert(
  platform: Platform,
  { name, settings }: WatchRecord,
  records: Reported[],
): Promise<Omit<Alert, "id">> {
  const days = new Intl.DateTimeFormat("en-GB", {
    day: "numeric",
    month: "short",
    timeZone: settings.sendAt.timeZone,
  });
  const link = watchLink(platform, name);
  const byRun = await inBatches(records.toReversed(), async (record) => {
    const day = days.format(Date.parse(record.run.startedAt));
    const news = worthAnAlert(newsOf(await readWholeReport(platform.data, record.report)), record);
    return { news, lines: inLines(news).map((line) => ({ ...line, text: `${day}: ${line.text}` })) };
  });
  const news = byRun.flatMap((run) => run.news);
  return {
    type: "digest",
    watch: name,
    title: `${name}, digest of ${counted(records.length, "run")}: ${countsInWords(countNews(news))}`,
    summary: byRun
      .flatMap(({ lines }) => lines)
      .sort(byImportance)
      .map(({ text }) => text),
    link,
    payload: { runs: records.map((record) => ({ ...briefly(record), link: `${link}/runs/${record.run.id}` })) },
  };
}

/** The news of a run, or of a digest's runs. Gives nothing once its delivery is over. */
export async function newsSubject(platform: Platform, owed: OwedAlert): Promise<Subject | undefined> {
  const { watch, target, digest } = owed;
  const id = digest ? `${watch.id}-digest-${owed.run}` : `${watch.id}-${owed.run}`;
  const deliveryOf = (record?: RunRecord) => record?.run.alerts.find((alert) => alert.target === target);
  const isPending = (record?: RunRecord): boolean => deliveryOf(record)?.state === "pending";
  const stored = await inBatches(digest?.runs ?? [owed.run], (run) => platform.records.get(runKey(watch, run)));
  // An attempt may have died while it marked its runs. The next must say the same, under the same id.
  const records = stored.filter((record): record is Reported => isPending(record) || deliveryOf(record)?.id === id);
  if (!records.some(isPending)) return undefined;

  return {
    compose: async (current) => ({
      id,
      ...(await (digest ? digestAlert(platform, current, records) : runAlert(platform, current, records[0]))),
    }),
    async show(fields) {
      await inBatches(records, ({ run }) =>
        platform.records.change(runKey(watch, run.id), (record) => {
          const shown = deliveryOf(record);
          if (!record || shown?.state === "delivered") return UNCHANGED;
          const alerts = record.run.alerts.map((alert) => (alert === shown ? { ...alert, id, ...fields } : alert));
          return { ...record, run: { ...record.run, alerts } };
        }),
      );
    },
  };
}
