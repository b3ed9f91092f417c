import { type Command, InvalidArgumentError, Option } from "commander";
import type { ItemReply } from "../../../api/answers/schemas.ts";
import { closeRankingSchema, type RankingName, rankingSchema } from "../../../markets/engine/schemas/answers.ts";
import type { Item } from "../../../markets/engine/schemas/items.ts";
import type { Narrowing } from "../../../markets/engine/schemas/narrowing.ts";
import type { ScopeOptions } from "../../../markets/engine/scope/scope.ts";
import { MAX_K } from "../../../markets/limits.ts";
import type { Client } from "../../api-client/client.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { repeatable, type ServiceOptions, wholeNumber } from "../options.ts";
import { itemTable } from "./tables.ts";

export interface RankingFlags<By = RankingName>
  extends ServiceOptions,
    Omit<ScopeOptions, "exclude" | "own" | "ownRows"> {
  k?: number;
  by?: By;
  needs?: string[];
  notRivals?: "hide" | "show";
}

function distance(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}

export const withNeedsOption = (command: Command): Command =>
  command.option("--needs <need>", "count only customers who need this, such as parking (repeatable)", repeatable);

export function withNarrowingOptions(command: Command): Command {
  return withNeedsOption(command)
    .addOption(new Option("--scope <state>", "off sets the market file's scope aside").choices(["on", "off"]))
    .option("--same <name>", "only rivals that equal the item in this feature or column (repeatable)", repeatable)
    .option("--different <name>", "only rivals that differ from it in this one (repeatable)", repeatable)
    .option("--within <rule>", "only rivals with a like number, such as price=20% (repeatable)", repeatable)
    .option("--km <distance>", "only rivals this near", distance)
    .option("--where <condition>", "only rivals that meet this, such as 'reviews>=10' (repeatable)", repeatable);
}

export const withScopeOptions = (command: Command): Command =>
  withNarrowingOptions(command).addOption(
    new Option("--not-rivals <what>", 'show lists items saved as "not a rival"').choices(["hide", "show"]),
  );

export function withRankingOptions(command: Command): Command {
  const by = new Option(
    "--by <ranking>",
    "closest: who am I really up against; overlap: who can take my customers; head-to-head: who serves the same customers",
  );
  return withScopeOptions(
    command
      .option("-k <number>", "how many competitors (default: 10)", wholeNumber(1, MAX_K))
      .addOption(by.choices(rankingSchema.options)),
  );
}

export const withClosestOptions = (command: Command): Command =>
  withScopeOptions(
    command.option("-k <number>", "how many closest rivals (default: 10)", wholeNumber(1, 100)),
  ).addOption(
    new Option("--by <ranking>", "what makes a rival close (default: closest)").choices(closeRankingSchema.options),
  );

export function narrowingOf({ scope, same, different, within, km, where, needs }: Narrowing): Narrowing {
  return { scope, same, different, within, km, where, needs };
}

/** The flags as the API takes them. */
export function questionOf<By>(flags: RankingFlags<By>) {
  return { k: flags.k, by: flags.by, notRivals: flags.notRivals, ...narrowingOf(flags) };
}

/** The item that an id or a name stands for. An ambiguous name fails with a table of the matches. */
export async function findItem(client: Client, market: string, name: string): Promise<ItemReply> {
  try {
    return await client.call("GET /v1/markets/{market}/item", { market, query: { name } });
  } catch (error) {
    if (!(error instanceof ServiceError && error.problem.matches)) throw error;
    throw new ServiceError({ detail: `${error.message}\n\n${itemTable(error.problem.matches as Item[])}` });
  }
}

export const findId = async (client: Client, market: string, name: string): Promise<string> =>
  (await findItem(client, market, name)).item.id;
