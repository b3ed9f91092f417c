import type { Command } from "commander";
import type { ItemReply, ItemsReply, SegmentsReply } from "../../../api/answers/schemas.ts";
import { counted, percent, sampledPercent, whole } from "../../../core/wording.ts";
import type { Value } from "../../../markets/engine/schemas/items.ts";
import { type ServiceOptions, serviceCommand, wholeNumber } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, table } from "../terminal.ts";
import { findItem, withNeedsOption } from "./asking.ts";
import {
  approximateLine,
  ESTIMATE_KEY,
  itemTable,
  itemTitle,
  lines,
  oneLine,
  paragraphs,
  reachLine,
  shareColumn,
  sharedNeeds,
  valueText,
} from "./tables.ts";

interface PageFlags extends ServiceOptions {
  limit: number;
  cursor?: string;
}

const NEEDS_SHOWN = 20;

const withPageOptions = (command: Command): Command =>
  command
    .option("--limit <number>", "how many to list", wholeNumber(1, 1000), 20)
    .option("--cursor <cursor>", "go on where the page before ended");

const moreLine = (next: string | undefined): string | undefined => next && `There are more: --cursor ${next}`;

function renderItems({ items, next }: ItemsReply): string {
  return items.length === 0 ? "No item matches." : paragraphs(itemTable(items), moreLine(next));
}

function renderItem({ item, layer, values }: ItemReply): string {
  const betterThan = (value: Value) =>
    value.betterThan === undefined ? "" : `${sampledPercent(value.betterThan)} of items`;
  return paragraphs(
    lines(itemTitle(item), item.url && oneLine(item.url), reachLine(item, `, and is on layer ${layer} of the pyramid`)),
    table(values, [
      { title: "Feature", cell: ({ feature }) => feature },
      { title: "Value", cell: valueText, width: 70 },
      { title: "Better than", cell: betterThan, align: "right" },
      { title: "", cell: ({ mentions, positive }) => (mentions ? `${positive} of ${mentions} mentions positive` : "") },
    ]),
    item.estimates.length > 0 && ESTIMATE_KEY,
  );
}

function renderSegments(answer: SegmentsReply): string {
  const { common, rest } = sharedNeeds(answer.segments);
  return paragraphs(
    `${counted(answer.total, "segment")}, with ${percent(answer.share)} of customers.`,
    answer.total > 0 &&
      table(answer.needs.slice(0, NEEDS_SHOWN), [
        { title: "Need", cell: ({ need }) => need, width: 60 },
        shareColumn("Asked for by", ({ share }) => share),
      ]),
    answer.segments.length > 0 &&
      lines(
        common && `Each of these segments needs ${common}`,
        table(answer.segments, [
          { title: common ? "And" : "Segment", cell: ({ needs }) => rest(needs), width: 90 },
          { title: "Customers", cell: ({ customers }) => whole(Math.round(customers * 10) / 10), align: "right" },
          shareColumn("Share", ({ share }) => share),
        ]),
      ),
    lines(approximateLine(answer), moreLine(answer.next)),
  );
}

export function addBrowseCommands(program: Command): void {
  withPageOptions(serviceCommand(program, "items <market> [words...]", "find items by name")).action(
    (market: string, words: string[], options: PageFlags) =>
      withService(options, async (client) => {
        const query = { q: words.join(" "), limit: options.limit, cursor: options.cursor };
        printResult(options, await client.call("GET /v1/markets/{market}/items", { market, query }), renderItems);
      }),
  );

  serviceCommand(program, "item <market> <item>", "show an item's values").action(
    (market: string, name: string, options: ServiceOptions) =>
      withService(options, async (client) => printResult(options, await findItem(client, market, name), renderItem)),
  );

  withNeedsOption(withPageOptions(serviceCommand(program, "segments <market>", "show what customers ask for"))).action(
    (market: string, options: PageFlags & { needs?: string[] }) =>
      withService(options, async (client) => {
        const { needs, limit, cursor } = options;
        const answer = await client.call("GET /v1/markets/{market}/segments", {
          market,
          query: { needs, limit, cursor },
        });
        printResult(options, answer, renderSegments);
      }),
  );
}
