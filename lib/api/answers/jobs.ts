import type * as z from "zod";
import {
  EXPORT_HEADER,
  type ExportEntry,
  type ExportOptions,
  exportEntries,
  exportLine,
  leadingEntries,
  rivalOfAnswer,
} from "../../markets/engine/answers/export.ts";
import type { Market } from "../../markets/engine/index.ts";
import type { Manifest } from "../../markets/service/market-record.ts";
import { exclusions } from "../../markets/service/not-rivals.ts";
import { holdVersion, openVersion } from "../../markets/service/served.ts";
import type { JobKind, JobStep } from "../../platform/jobs/run-job.ts";
import type { Clock } from "../../platform/platform.ts";
import { EXPORT_FILE_CHARACTERS, EXPORT_FILE_ROWS } from "./limits.ts";
import type { ExportResult, exportBody, RivalOfResult } from "./schemas.ts";

export interface ExportInput {
  market: string;
  /** The version that was being served when the job began. */
  manifest: Manifest;
  /** With `rival`, the job answers who counts that item as a rival. */
  question: z.output<typeof exportBody> & { rival?: string };
}

interface Progress {
  /** Items done, in order of id. */
  items: number;
  rows: number;
  leading: ExportEntry[];
}

type Step = JobStep<ExportInput, Progress>;

const PROGRESS_EVERY_MS = 500;
/** Without it, Excel reads the file in the computer's old code page. */
const BYTE_ORDER_MARK = "\ufeff";

/** Goes on until the market ends, the file is full or the step's time is up. */
async function writeFile(market: Market, options: ExportOptions, step: Step, clock: Clock) {
  const lines: string[] = [];
  const entriesOfRival: ExportEntry[] = [];
  let items = step.carried?.items ?? 0;
  let characters = 0;
  let shownAt = clock.now();
  const hasRoom = () => characters < EXPORT_FILE_CHARACTERS && lines.length < EXPORT_FILE_ROWS;
  do {
    for (const entry of exportEntries(market, items++, options)) {
      const line = exportLine(market, entry);
      lines.push(line);
      characters += line.length;
      if (options.rival !== undefined) entriesOfRival.push(entry);
    }
    if (clock.now() - shownAt > PROGRESS_EVERY_MS) {
      await step.showProgress(items / market.items.count);
      shownAt = clock.now();
    }
  } while (items < market.items.count && hasRoom() && clock.now() < step.deadline);
  return { items, lines, entriesOfRival };
}

const exportJob: JobKind<ExportInput, Progress> = {
  kind: "export",
  async step(step, platform) {
    const { market: name, manifest, question } = step.input;
    const before = step.carried ?? { items: 0, rows: 0, leading: [] };
    await holdVersion(platform, name, manifest.version);
    const { market } = await openVersion(platform, name, manifest);
    const options = { ...question, excludeFor: await exclusions(platform, name, question) };
    const { items, lines, entriesOfRival } = await writeFile(market, options, step, platform.clock);

    // Two runs of one step may stop at different items. A name that says which keeps their files apart.
    const isDone = items === market.items.count;
    const part = isDone && before.items === 0 ? "" : `-items-${before.items + 1}-to-${items}`;
    await step.saveFile({
      name: `${name}-${question.rival === undefined ? "top" : "rival-of-top"}-${question.k}${part}.csv`,
      type: "text/csv; charset=utf-8",
      bytes: Buffer.from(BYTE_ORDER_MARK + EXPORT_HEADER + lines.join("")),
    });

    const rows = before.rows + lines.length;
    const leading = leadingEntries([...before.leading, ...entriesOfRival]);
    if (!isDone) return { carry: { items, rows, leading } };
    const served = { market: name, version: manifest.version };
    const result: ExportResult | RivalOfResult =
      question.rival === undefined
        ? { ...served, items, rows, approximate: market.approximate }
        : { ...served, ...rivalOfAnswer(market, { ...question, item: question.rival }, leading, rows) };
    return { result };
  },
};

export const answerJobs = [exportJob];
