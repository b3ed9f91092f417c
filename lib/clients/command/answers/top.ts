import { type Command, Option } from "commander";
import type { CompetitorsReply } from "../../../api/answers/schemas.ts";
import { percent, sampledPercent } from "../../../core/wording.ts";
import type { Competitor } from "../../../markets/engine/schemas/answers.ts";
import { ALGORITHMS } from "../../../markets/engine/search/types.ts";
import { serviceCommand } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, type TextColumn } from "../terminal.ts";
import { findId, questionOf, type RankingFlags, withRankingOptions } from "./asking.ts";
import {
  amongLine,
  competitorTable,
  estimatesLine,
  itemTitle,
  lines,
  paragraphs,
  reachLine,
  scopeLine,
} from "./tables.ts";

export const LIST_TITLES = {
  closest: "Its closest rivals",
  overlap: "Who can take its customers",
  "head-to-head": "Who serves the same customers",
};

/** Without --by, a few of the market's second ranking follow the first. */
const ALSO_SHOWN = 3;

const CLOSER_THAN: TextColumn<Competitor> = {
  title: "Closer than",
  cell: ({ closerThan = 0 }) => `${sampledPercent(closerThan)} of the others`,
  align: "right",
};

function renderList({ by, competitors }: CompetitorsReply): string {
  if (competitors.length === 0) return "No competitors.";
  return lines(LIST_TITLES[by], competitorTable(competitors, by === "head-to-head" ? [CLOSER_THAN] : []));
}

function renderTop(answer: CompetitorsReply, also: CompetitorsReply | undefined, marketNotes: string[]): string {
  const { item, standing } = answer;
  const isCompared = standing !== undefined && standing.compared > 0;
  const above = isCompared ? `, more than ${sampledPercent(standing.reachAbove)} of items` : "";
  const usual = isCompared ? ` (usual here: ${percent(standing.usual.contested)})` : "";
  const shown = [answer, also].flatMap((list) => (list?.competitors.length ? list.by : []));
  const byNeeds = shown.some((by) => by !== "closest");
  return paragraphs(
    lines(itemTitle(item), amongLine(answer.among), reachLine(item, above), estimatesLine(item)),
    renderList(answer),
    Boolean(also?.competitors.length) && also && renderList(also),
    lines(
      shown.includes("closest") && "Alike: the mean likeness over all factors. `compset versus` shows each.",
      byNeeds &&
        `Overlap: all customers that both can serve. Contested: its customers that the rival can serve too${usual}.`,
      byNeeds && "Head to head: how nearly the two serve the same customers.",
      scopeLine(answer.scope),
      ...answer.notes,
      ...marketNotes,
    ),
  );
}

export function addTopCommand(program: Command): void {
  withRankingOptions(serviceCommand(program, "top <market> <item>", "list the competitors of an item, by id or name"))
    .addOption(new Option("--algorithm <name>", "all give the same list (default: cminer++)").choices(ALGORITHMS))
    .action((market: string, name: string, options: RankingFlags & { algorithm?: (typeof ALGORITHMS)[number] }) =>
      withService(options, async (client) => {
        const query = {
          item: await findId(client, market, name),
          ...questionOf(options),
          algorithm: options.algorithm,
          with: options.json ? undefined : ["standing" as const],
        };
        const ask = (more = {}) =>
          client.call("GET /v1/markets/{market}/competitors", { market, query: { ...query, ...more } });
        const answer = await ask();
        const isBare = !options.by && !options.json;
        const { rankings = [], notes = [] } = isBare
          ? await client.call("GET /v1/markets/{market}/features", { market })
          : {};
        const second = rankings.find((by) => by !== answer.by);
        const also = second && (await ask({ by: second, k: ALSO_SHOWN, with: undefined }));
        printResult(options, answer, () => renderTop(answer, also, notes));
      }),
    );
}
