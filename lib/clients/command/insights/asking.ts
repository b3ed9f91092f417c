import type { Command } from "commander";
import type { Narrowing } from "../../../markets/engine/schemas/narrowing.ts";
import { MAX_COMPARED_RIVALS } from "../../../markets/insights/limits.ts";
import type { Client } from "../../api-client/client.ts";
import { findId, narrowingOf, withNarrowingOptions } from "../answers/asking.ts";
import { repeatable, type ServiceOptions, serviceCommand, wholeNumber } from "../options.ts";

export interface InsightFlags extends ServiceOptions, Narrowing {
  group?: string;
  rival?: string[];
  rivalGroup?: string;
  k?: number;
  period?: string;
  from?: string;
  to?: string;
  last?: number;
  only?: string[];
}

/** A command about one item, several, a group or, with none of them, the portfolio. */
export const subjectCommand = (program: Command, name: string, description: string): Command =>
  serviceCommand(program, `${name} <market> [item...]`, `${description}, for items or else the portfolio`).option(
    "--group <column=value>",
    "all items with this value, such as brand=Canon",
  );

export const withRivalOptions = (command: Command): Command =>
  withNarrowingOptions(
    command
      .option("--rival <item>", "compare with this rival, in place of the closest (repeatable)", repeatable)
      .option("--rival-group <column=value>", "compare with all items that have this value")
      .option("-k <number>", "how many of the closest rivals (default: 5)", wholeNumber(1, MAX_COMPARED_RIVALS)),
  );

export const withReviewOptions = (command: Command): Command =>
  command
    .option("--period <period>", "only this year, quarter or month: 2025, 2025-Q1 or 2025-03")
    .option("--from <period>", "only from the start of this one")
    .option("--to <period>", "only up to the end of this one")
    .option("--last <months>", "only so many months, up to the market's last", wholeNumber(1, 1200))
    .option("--only <attribute=value>", "only reviews with this value, such as country=DE (repeatable)", repeatable);

const findIds = (client: Client, market: string, names: string[] = []): Promise<string[]> =>
  Promise.all(names.map((name) => findId(client, market, name)));

export const reviewsOf = ({ period, from = period, to = period, last, only }: InsightFlags) => ({
  from,
  to,
  last,
  only,
});

export async function subjectOf(client: Client, market: string, names: string[], { group }: InsightFlags) {
  return { item: await findIds(client, market, names), group };
}

export async function comparisonOf(client: Client, market: string, names: string[], flags: InsightFlags) {
  const { rivalGroup, k } = flags;
  const subject = await subjectOf(client, market, names, flags);
  const rival = await findIds(client, market, flags.rival);
  return { ...subject, ...reviewsOf(flags), rival, rivalGroup, k, ...narrowingOf(flags) };
}
