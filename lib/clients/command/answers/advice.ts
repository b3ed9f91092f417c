import type { Command } from "commander";
import type { ImprovementsReply, PortfolioReply } from "../../../api/answers/schemas.ts";
import { counted, signedPercent, whole } from "../../../core/wording.ts";
import { commonRivals } from "../../../markets/engine/answers/common-rivals.ts";
import { formatNumber } from "../../../markets/engine/format.ts";
import type { Against, CloseRanking } from "../../../markets/engine/schemas/answers.ts";
import { serviceCommand } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, type TextColumn, table } from "../terminal.ts";
import { findId, questionOf, type RankingFlags, withClosestOptions } from "./asking.ts";
import {
  approximateLine,
  ESTIMATE_KEY,
  filled,
  itemTitle,
  lines,
  NAME_WIDTH,
  paragraphs,
  RANK,
  reachLine,
  scopeLine,
  shareColumn,
  valueText,
} from "./tables.ts";

type PortfolioEntry = PortfolioReply["items"][number];

const COMMON_RIVALS_SHOWN = 10;
const IMPROVEMENTS_SHOWN = 10;

function renderImprovements({ item, rivals, improvements, scope, notes }: ImprovementsReply): string {
  const closest = counted(rivals.length, "closest rival");
  const nothing = rivals.length > 0 ? `No change towards its ${closest} gains any customers.` : "It has no rivals.";
  const more = improvements.length - IMPROVEMENTS_SHOWN;
  const suggestions = table(improvements.slice(0, IMPROVEMENTS_SHOWN), [
    RANK,
    { title: "Feature", cell: ({ feature }) => feature },
    { title: "Today", cell: ({ add, from }) => (add ? `no ${add}` : valueText(from)), width: 32 },
    { title: "Target", cell: ({ add, to }) => add ?? to.text, width: 32 },
    { title: "Rivals there", cell: ({ rivalsWithIt }) => `${rivalsWithIt} of ${rivals.length}`, align: "right" },
    shareColumn("Reach", ({ reach }) => reach),
    { title: "Gain", cell: ({ relativeGain }) => (relativeGain ? signedPercent(relativeGain) : ""), align: "right" },
  ]);
  return paragraphs(
    lines(itemTitle(item), reachLine(item)),
    improvements.length > 0
      ? lines(
          `To match the best quarter of its ${closest}`,
          suggestions,
          more > 0 && `--json has ${counted(more, "smaller gain")} too.`,
        )
      : item.reach !== undefined && nothing,
    lines(improvements.some(({ from }) => from.estimate) && ESTIMATE_KEY, scopeLine(scope), ...notes),
  );
}

function againstText({ againstMedian, position }: Against = {}): string {
  if (againstMedian === undefined) return "";
  return `${signedPercent(againstMedian)}${position === "within" ? "" : ` (${position === "above" ? "high" : "low"})`}`;
}

function valueColumns({ name, unit }: NonNullable<PortfolioReply["feature"]>): TextColumn<PortfolioEntry>[] {
  const spreadText = ({ rivalValues: of }: Against = {}) => {
    if (!of) return "";
    const [median, low, high] = [of.median, of.lowerQuartile, of.upperQuartile].map((value) =>
      formatNumber(value >= 50 ? Math.round(value) : value, unit),
    );
    return `${median} (${low} to ${high})`;
  };
  return [
    { title: name, cell: ({ value }) => value && valueText(value), align: "right" },
    { title: "Closest rivals", cell: (entry) => spreadText(entry) },
    { title: "You are", cell: (entry) => againstText(entry) },
    { title: "Like for like", cell: ({ likeForLike }) => spreadText(likeForLike) },
    { title: "You are", cell: ({ likeForLike }) => againstText(likeForLike) },
  ];
}

function renderPortfolio(answer: PortfolioReply): string {
  const { items, feature } = answer;
  const common = table(answer.commonRivals.slice(0, COMMON_RIVALS_SHOWN), [
    { title: "Rivals in common", cell: ({ rival }) => rival.name, width: NAME_WIDTH },
    { title: "Close to", cell: ({ of }) => `${of.length} of yours`, align: "right" },
    { title: "Reviews", cell: ({ rival }) => whole(rival.reviews), align: "right" },
    { title: "Id", cell: ({ rival }) => rival.id },
  ]);
  return paragraphs(
    table(items, [
      { title: "Your item", cell: ({ item }) => item.name, width: 36 },
      { title: "Reviews", cell: ({ item }) => whole(item.reviews), align: "right" },
      ...filled(items, [shareColumn<PortfolioEntry>("Reach", ({ item }) => item.reach)]),
      ...(feature ? valueColumns(feature) : []),
      { title: "Closest rival", cell: ({ rivals }) => rivals[0]?.name, width: 30 },
    ]),
    answer.commonRivals.length > 0 ? common : "They have no rival in common.",
    lines(
      feature && "Each figure is a median, with the quartiles after it. High and low are outside the quartiles.",
      feature && `Like for like: the items in scope that are closest on everything but ${feature.name}.`,
      items.some(({ value }) => value?.estimate) && ESTIMATE_KEY,
      approximateLine(answer),
    ),
  );
}

/** The pages of a large portfolio as one answer. */
function joinPages(pages: PortfolioReply[]): PortfolioReply {
  const items = pages.flatMap((page) => page.items);
  return { ...pages[0], items, commonRivals: commonRivals(items), next: undefined };
}

export function addAdviceCommands(program: Command): void {
  withClosestOptions(serviceCommand(program, "improve <market> <item>", "rank changes by the reach they gain")).action(
    (market: string, name: string, options: RankingFlags<CloseRanking>) =>
      withService(options, async (client) => {
        const query = { item: await findId(client, market, name), ...questionOf(options) };
        const answer = await client.call("GET /v1/markets/{market}/improvements", { market, query });
        printResult(options, answer, renderImprovements);
      }),
  );

  const portfolio = serviceCommand(program, "portfolio <market> [items...]", "set your items against their rivals");
  withClosestOptions(portfolio.option("--feature <name>", "the number to compare (default: the price)")).action(
    (market: string, names: string[], options: RankingFlags<CloseRanking> & { feature?: string }) =>
      withService(options, async (client) => {
        const item: string[] = [];
        for (const name of names) item.push(await findId(client, market, name));
        const query = { item, feature: options.feature, ...questionOf(options) };
        const pages = await client.pages("GET /v1/markets/{market}/portfolio", { market, query });
        printResult(options, joinPages(pages), renderPortfolio);
      }),
  );
}
