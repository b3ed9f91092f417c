import type { Command } from "commander";
import type { WhatIfReply } from "../../../api/answers/schemas.ts";
import { percent, signedPercent } from "../../../core/wording.ts";
import type { Change } from "../../../markets/engine/answers/changes.ts";
import type { Value } from "../../../markets/engine/schemas/items.ts";
import { repeatable, serviceCommand, UsageError } from "../options.ts";
import { withService } from "../service.ts";
import { printResult } from "../terminal.ts";
import { findId, questionOf, type RankingFlags, withRankingOptions } from "./asking.ts";
import {
  amongLine,
  competitorTable,
  estimatesLine,
  itemTitle,
  lines,
  oneLine,
  paragraphs,
  scopeLine,
  valueText,
} from "./tables.ts";
import { LIST_TITLES } from "./top.ts";

interface WhatIfFlags extends RankingFlags {
  name?: string;
  set?: string[];
  add?: string[];
  remove?: string[];
}

function assignments(flag: string, written: string[] = []): [name: string, value: string][] {
  return written.map((text) => {
    const [name, ...value] = text.split("=");
    if (!name.trim() || value.length === 0) throw new UsageError(`Write --${flag} NAME=VALUE, not "${text}".`);
    return [name.trim(), value.join("=").trim()];
  });
}

function changesOf(options: WhatIfFlags): Record<string, Change> {
  const changes = new Map<string, Change>();
  for (const [name, value] of assignments("set", options.set)) {
    const earlier = changes.get(name) as string | string[] | null | undefined;
    changes.set(name, earlier ? [earlier, value].flat() : value || null);
  }
  const edits = new Map<string, { add: string[]; remove: string[] }>();
  for (const flag of ["add", "remove"] as const) {
    for (const [name, value] of assignments(flag, options[flag])) {
      if (changes.has(name)) throw new UsageError(`Give "${name}" either --set, or --add and --remove.`);
      const edit = edits.get(name) ?? { add: [], remove: [] };
      edit[flag].push(value);
      edits.set(name, edit);
    }
  }
  if (changes.size + edits.size === 0 && !options.name)
    throw new UsageError("Say what changes, such as --set price=99.");
  return Object.fromEntries([...changes, ...edits]);
}

function changeText(from: Value, to: Value): string {
  const [before, after] = [from.value, to.value];
  if (!Array.isArray(before) || !Array.isArray(after)) return `${valueText(from)} → ${valueText(to)}`;
  const added = after.filter((value) => !before.includes(value)).map((value) => `with ${value}`);
  const removed = before.filter((value) => !after.includes(value)).map((value) => `without ${value}`);
  return [...added, ...removed].join(", ");
}

function reachLine({ item, changes }: WhatIfReply): string | false {
  if (item.reach === undefined) return false;
  const would = `It could serve ${percent(item.reach)} of customers`;
  if (!changes?.reach) return `${would}.`;
  const { from, to } = changes.reach;
  if (from === to) return `${would}, as it does today.`;
  return `${would}, against ${percent(from)} today${from > 0 ? ` (${signedPercent(to / from - 1)})` : ""}.`;
}

function renderWhatIf(answer: WhatIfReply): string {
  const { item, changes, competitors } = answer;
  const today = changes ? [{ title: "Today", cell: (_: unknown, at: number) => changes.ranksToday[at] ?? "new" }] : [];
  const left = changes?.left.map(({ name }) => `  ${oneLine(name)}`) ?? [];
  return paragraphs(
    lines(
      itemTitle(item),
      ...(changes?.values ?? []).map(({ feature, from, to }) => oneLine(`${feature}: ${changeText(from, to)}`)),
      amongLine(answer.among),
      reachLine(answer),
      estimatesLine(item),
    ),
    competitors.length > 0 ? lines(LIST_TITLES[answer.by], competitorTable(competitors, today)) : "No competitors.",
    left.length > 0 && lines("No longer on the list", ...left),
    lines(scopeLine(answer.scope), ...answer.notes),
  );
}

export function addWhatIfCommand(program: Command): void {
  const command = serviceCommand(program, "what-if <market> [item]", "try other values for an item, or a new item")
    .option("--name <name>", "a new item's name, whose words help to find its closest rivals")
    .option("--set <name=value>", "a feature or a scope column, such as price=99 (repeatable)", repeatable)
    .option("--add <feature=value>", "one more value, such as amenities=pool (repeatable)", repeatable)
    .option("--remove <feature=value>", "one value less (repeatable)", repeatable);
  withRankingOptions(command).action((market: string, name: string | undefined, options: WhatIfFlags) => {
    const values = changesOf(options);
    return withService(options, async (client) => {
      const item = name === undefined ? undefined : await findId(client, market, name);
      const body = { item, name: options.name, values, ...questionOf(options) };
      printResult(options, await client.call("POST /v1/markets/{market}/competitors", { market, body }), renderWhatIf);
    });
  });
}
