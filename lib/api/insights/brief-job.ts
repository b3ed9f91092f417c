import { writeWorkbook, XLSX_TYPE } from "../../core/xlsx-writer.ts";
import { briefHtml } from "../../markets/insights/brief/file.tsx";
import { briefSheets } from "../../markets/insights/brief/workbook.ts";
import type { ComparisonQuestion } from "../../markets/insights/comparison.ts";
import { MAX_SENTENCES_IN_WORKBOOK } from "../../markets/insights/limits.ts";
import { newestSentences } from "../../markets/insights/sentences.ts";
import type { JobKind } from "../../platform/jobs/run-job.ts";
import { makeBrief } from "../../watches/service/sending/brief.ts";

export interface BriefInput {
  market: string;
  question: ComparisonQuestion;
}

export const briefJob: JobKind<BriefInput> = {
  kind: "brief",
  async step({ input: { market, question }, saveFile }, platform) {
    const { brief, comparison } = await makeBrief(platform, market, question);
    const sentences = await newestSentences(comparison, MAX_SENTENCES_IN_WORKBOOK);
    const words = brief.opinions.subject.name.toLowerCase().match(/[a-z0-9]{1,20}/g) ?? [market];
    const name = `brief-${words.slice(0, 5).join("-")}`;
    await saveFile({ name: `${name}.html`, type: "text/html; charset=utf-8", bytes: Buffer.from(briefHtml(brief)) });
    await saveFile({ name: `${name}.xlsx`, type: XLSX_TYPE, bytes: writeWorkbook(briefSheets(brief, sentences)) });
    return { result: brief };
  },
};
