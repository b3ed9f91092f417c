import { columnKey } from "../../core/column-key.ts";
import { InputError, NotFoundError } from "../../core/errors.ts";
import { counted, label, listed, quoted } from "../../core/wording.ts";
import { closeRanking } from "../engine/answers/ranking.ts";
import { brandOf } from "../engine/catalogue.ts";
import { competitors, type Market } from "../engine/index.ts";
import { rowOf } from "../engine/market.ts";
import type { Narrowing } from "../engine/schemas/narrowing.ts";
import { ownedRows } from "../engine/scope/scope.ts";
import type { History } from "./history.ts";
import type { Rival, SubjectName } from "./schemas.ts";
import type { ThemeEdit } from "./themes/edits.ts";
import { filterText } from "./wording.ts";

export interface Reviewed {
  market: Market;
  history: History;
  themeEdits?: readonly ThemeEdit[];
}

/** All that a question about reviews is answered from. */
export interface Source extends Reviewed {
  /** The ids of the items that are not rivals of one item. */
  excludeFor(id: string): readonly string[];
}

/** With neither, the portfolio. */
export interface SubjectQuestion {
  item?: string[];
  /** `brand=Canon` */
  group?: string;
}

export interface RivalsQuestion extends Narrowing {
  rival?: string[];
  rivalGroup?: string;
  /** How many of the closest, where none is named. */
  k?: number;
  /** Ids, in place of the market file's portfolio. */
  own?: string[];
}

export interface Subject {
  rows: number[];
  shown: SubjectName;
}

/** A column or a categorical feature, by which items can be rolled up. */
export interface Grouping {
  name: string;
  valuesOf(row: number): string[];
}

const USUAL_RIVALS = 5;
/** The rivals of a group are those of its most reviewed items. */
const MEMBERS_ASKED = 20;
const MOST_NAMED = 3;
/** Of a rival group, only these are listed. All are counted. */
const RIVALS_LISTED = 20;
const OWNER = /brand|owner|maker|manufacturer|company|chain|host|vendor|seller|developer/i;

/** Those that look like a brand or an owner come first. */
export function groupingsOf({ columns, features, definition }: Market): Grouping[] {
  const ofColumns = columns
    .filter(({ codes }) => codes)
    .map((column) => ({ name: column.name, valuesOf: (row: number) => [column.value(row) ?? []].flat().map(String) }));
  const ofFeatures = features.flatMap((feature) =>
    feature.isSet && !ofColumns.some(({ name }) => name === feature.name)
      ? [{ name: feature.name, valuesOf: (row: number) => feature.cell(row) }]
      : [],
  );
  const owners = [definition.items?.brand, ...(definition.scope?.different ?? [])];
  const isOwner = ({ name }: Grouping) => Number(OWNER.test(name)) + Number(owners.includes(name));
  return [...ofColumns, ...ofFeatures].sort((a, b) => isOwner(b) - isOwner(a));
}

export function groupingNamed(market: Market, name: string): Grouping {
  const all = groupingsOf(market);
  const found = all.find((grouping) => columnKey(grouping.name) === columnKey(name));
  if (found) return found;
  const choices = all.length > 0 ? `They can be by ${listed(all.map((one) => one.name))}. ` : "";
  throw new InputError(
    `Items can't be grouped by ${quoted(name)}. ${choices}To group by a column, make it a categorical feature.`,
  );
}

function groupOf(market: Market, group: string): Subject {
  const [, column, value] = /^([^=]+)=(.+)$/s.exec(group)?.map((part) => part.trim()) ?? [];
  if (!value) throw new InputError(`${quoted(group)} is not a group. Write a column and its value, as in brand=Canon.`);
  const grouping = groupingNamed(market, column);
  const isWanted = (one: string) => one.toLowerCase() === value.toLowerCase();
  const rows = [...market.items.rowsById].filter((row) => grouping.valuesOf(row).some(isWanted));
  if (rows.length === 0) throw new NotFoundError(`No item has the ${grouping.name} ${quoted(value)}.`);
  const spelt = grouping.valuesOf(rows[0]).find(isWanted) ?? value;
  const name = /\p{L}/u.test(spelt) ? spelt : `${label(grouping.name).replace(/ id$/i, "")} ${spelt}`;
  return { rows, shown: { kind: "group", name, items: rows.length } };
}

export function subjectOf(market: Market, { item = [], group }: SubjectQuestion): Subject {
  const { items, portfolio } = market;
  if (group !== undefined) {
    if (item.length > 0) throw new InputError("Name items or a group, not both.");
    return groupOf(market, group);
  }
  const rows = [...new Set(item.map((id) => rowOf(market, id)))];
  if (rows.length === 1) return { rows, shown: { kind: "item", id: item[0], name: items.name(rows[0]), items: 1 } };
  if (rows.length > 1) {
    const name = rows.length > MOST_NAMED ? counted(rows.length, "item") : listed(rows.map((row) => items.name(row)));
    return { rows, shown: { kind: "items", name, items: rows.length } };
  }
  if (portfolio.length === 0) throw new InputError("The market has no portfolio. Name an item or a group.");
  const [owner, ...others] = Object.values(market.definition.portfolio ?? {}).flat();
  const name = others.length === 0 && /\p{L}/u.test(String(owner)) ? String(owner) : "Your portfolio";
  return { rows: [...portfolio], shown: { kind: "portfolio", name, items: portfolio.length } };
}

export const mostReviewed = ({ items }: Market, rows: readonly number[], count: number): number[] =>
  rows.toSorted((a, b) => items.reviews(b) - items.reviews(a)).slice(0, count);

/** Several makers sell a "Chocolate". */
function brandedName(market: Market, row: number): string {
  const [name, brand] = [market.items.name(row), brandOf(market, row)];
  return brand && !name.toLowerCase().includes(brand.toLowerCase()) ? `${name} (${brand})` : name;
}

function closestRivals(
  { market, excludeFor }: Source,
  own: number[],
  ownRows: Set<number>,
  question: RivalsQuestion,
): Rival[] {
  const { k = USUAL_RIVALS, scope, same, different, within, km, where, needs } = question;
  if (k === 0) return [];
  const found = new Map<string, Rival & { votes: number; of: string[] }>();
  for (const row of mostReviewed(market, own, MEMBERS_ASKED)) {
    const item = market.items.id(row);
    for (const [at, { id, why = "" }] of competitors(market, {
      scope,
      same,
      different,
      within,
      km,
      where,
      needs,
      item,
      k,
      by: closeRanking(market),
      exclude: excludeFor(item),
      ownRows,
    }).competitors.entries()) {
      const rival = found.get(id) ?? { id, name: brandedName(market, rowOf(market, id)), why, votes: 0, of: [] };
      found.set(id, { ...rival, votes: rival.votes + 1 / (at + 2), of: [...rival.of, market.items.name(row)] });
    }
  }
  return [...found.values()]
    .sort((a, b) => b.votes - a.votes)
    .slice(0, k)
    .map(({ id, name, why, of }) => {
      const members = of.length > 2 ? `${of.length} of yours` : listed(of);
      return { id, name, why: own.length > 1 ? `close to ${members}` : why };
    });
}

/** The rivals that the question names, or else the closest. */
export function rivalsOf(source: Source, own: Subject, question: RivalsQuestion): { rows: number[]; shown: Rival[] } {
  const { market } = source;
  const { rival: item = [], rivalGroup: group } = question;
  const owned = ownedRows(market, question.own);
  const ownRows = new Set(own.rows.some((row) => owned.has(row)) ? [...own.rows, ...owned] : own.rows);
  if (item.length === 0 && group === undefined) {
    const shown = closestRivals(source, own.rows, ownRows, question);
    return { rows: shown.map(({ id }) => rowOf(market, id)), shown };
  }
  // To set two of one's own side by side, one names the other.
  const unwanted = group === undefined ? new Set(own.rows) : ownRows;
  const rows = subjectOf(market, { item, group }).rows.filter((row) => !unwanted.has(row));
  if (rows.length === 0)
    throw new InputError("Each rival named is among the items asked about, and an item is never its own rival.");
  const shown = (group === undefined ? rows : mostReviewed(market, rows, RIVALS_LISTED)).map((row) => ({
    id: market.items.id(row),
    name: brandedName(market, row),
    why: group === undefined ? "chosen by you" : filterText(group),
  }));
  return { rows, shown };
}
