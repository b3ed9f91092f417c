import { InputError } from "../../../core/errors.ts";
import { quoted } from "../../../core/wording.ts";
import { placeColumns } from "../../market-file/closest.ts";
import { parseCondition } from "../../market-file/conditions.ts";
import type { ScopeDefinition } from "../../market-file/definition.ts";
import { RowSet } from "../columns/row-set.ts";
import type { Market } from "../market.ts";
import type { ItemProfile } from "../profile.ts";
import type { AppliedScope, RankingName } from "../schemas/answers.ts";
import type { Query } from "../search/types.ts";
import { type Rule, rulesFromFactors, rulesOf } from "./rules.ts";

/** How a question sets the scope. The rules that narrow it apply whether the market file's are on or off. */
export interface ScopeOptions {
  scope?: "on" | "off";
  same?: string[];
  different?: string[];
  /** Such as `price=20%`. */
  within?: string[];
  km?: number;
  where?: string[];
  /** The ids of items that are not rivals. Ids that the market lacks are passed over. */
  exclude?: readonly string[];
  /** The ids of one's own items, which are not one another's rivals. Unless given, the market file's portfolio. */
  own?: readonly string[];
  /** The same as rows, for a caller that asks about many of them. */
  ownRows?: ReadonlySet<number>;
}

const portfolios = new WeakMap<Market, ReadonlySet<number>>();

/** The rows of the items with these ids, or else of the market file's portfolio. */
export function ownedRows(market: Market, ids: readonly string[] = []): ReadonlySet<number> {
  if (ids.length > 0) return new Set(ids.flatMap((id) => market.items.rowOf(id) ?? []));
  const rows = portfolios.get(market) ?? new Set(market.portfolio);
  portfolios.set(market, rows);
  return rows;
}

/** The items that share an owner with this one, unless the market file's rules are off or keep them apart already. */
function sistersOf(market: Market, { row }: ItemProfile, { own, ownRows, scope }: ScopeOptions): ReadonlySet<number> {
  const { portfolio = {}, scope: rules } = market.definition;
  const isKeptApart = Object.entries(portfolio).some(
    ([column, owner]) => rules?.different?.includes(column) && !Array.isArray(owner),
  );
  const rows = ownRows ?? (own?.length || !(scope === "off" || isKeptApart) ? ownedRows(market, own) : undefined);
  return row !== undefined && rows?.has(row) && rows.size > 1 ? rows : new Set();
}

/** The search does better from a list than from a test once the list holds less than this share of the market. */
const NARROW = 1 / 100;

function narrowing({ definition }: Market, { same, different, within = [], km, where }: ScopeOptions): ScopeDefinition {
  const near = placeColumns(definition);
  if (km !== undefined && !near) {
    throw new InputError(
      "A distance needs `closest.place` or the scope's `near` in the market file, to say where items are.",
    );
  }
  const percentages = within.map((written) => {
    const condition = parseCondition(written);
    if (condition?.operator !== "=" || !/^\d+(\.\d+)? ?%$/.test(condition.value)) {
      throw new InputError(`Write "within" as a name and a percentage, such as price=20%, not ${quoted(written)}.`);
    }
    return [condition.name, condition.value];
  });
  return {
    same,
    different,
    where,
    within: Object.fromEntries(percentages),
    near: near && km ? { ...near, km } : undefined,
  };
}

function leavingOut(about: Rule["about"], unwanted: ReadonlySet<number>): Rule[] {
  return unwanted.size === 0 ? [] : [{ about, admits: (row) => !unwanted.has(row) }];
}

/** The items that may be listed as one item's rivals. It never changes a score. */
export class Scope {
  readonly isOn: boolean;
  readonly #rules: Rule[];
  readonly #itemCount: number;
  readonly #own?: number;

  constructor(
    market: Market,
    profile: ItemProfile,
    options: ScopeOptions,
    by: RankingName = "overlap",
    more: Rule[] = [],
  ) {
    const { items, definition } = market;
    this.isOn = options.scope !== "off";
    this.#itemCount = items.count;
    this.#own = profile.row;
    const variants = this.isOn && profile.row !== undefined ? items.variants(profile.row) : [];
    this.#rules = [
      ...(this.isOn ? rulesOf(market, profile, definition.scope ?? {}) : []),
      ...(this.isOn && by !== "closest" ? rulesFromFactors(market, profile) : []),
      ...leavingOut(
        { kind: "variants", text: "not a variant of the same product" },
        new Set(variants.flatMap((group) => [...group])),
      ),
      ...rulesOf(market, profile, narrowing(market, options)),
      ...leavingOut(
        { kind: "not-a-rival", text: 'not saved as "not a rival"' },
        new Set(options.exclude?.flatMap((id) => items.rowOf(id) ?? [])),
      ),
      ...leavingOut({ kind: "not-a-rival", text: "not one of your own" }, sistersOf(market, profile, options)),
      ...more,
    ];
  }

  /** The scope as the search takes it. */
  filter(): Pick<Query, "admit" | "candidates"> {
    const tests = this.#rules.flatMap(({ admits, rows, isRough }) => (admits && (isRough || !rows) ? admits : []));
    const passes = (row: number) => {
      for (const test of tests) if (!test(row)) return false;
      return true;
    };
    const [first, ...others] = this.#rules.flatMap(({ rows }) => rows?.() ?? []);
    if (!first) return tests.length > 0 ? { admit: passes } : {};
    const rows = others.reduce((left, next) => left.intersect(next), first);
    if (rows.size < this.#itemCount * NARROW) return { candidates: rows.keep(passes) };
    return { admit: (row) => rows.has(row) && passes(row) };
  }

  /** The rules that keep an item out. */
  against(row: number): AppliedScope["rules"] {
    return this.#rules.filter(({ admits }) => admits?.(row) === false).map(({ about }) => about);
  }

  describe(): AppliedScope {
    return {
      on: this.isOn,
      rules: this.#rules.map(({ about, admits }) => (admits ? about : { ...about, skipped: true })),
    };
  }

  /** The rows in scope. */
  rows(): number[] {
    return this.#apply().left.keep(() => true);
  }

  /** As `describe`, and counts what each rule cuts from what the rules before it left. */
  count(): AppliedScope {
    const { rules, left } = this.#apply();
    return { on: this.isOn, rules, left: left.size };
  }

  #apply(): { rules: AppliedScope["rules"]; left: RowSet } {
    const left = RowSet.all(this.#itemCount);
    if (this.#own !== undefined) left.toggle(Uint32Array.of(this.#own));
    let size = left.size;
    const rules = this.#rules.map(({ about, admits, rows, isRough }) => {
      if (!admits) return { ...about, skipped: true };
      if (rows) left.intersect(rows());
      if (isRough || !rows) left.keep(admits);
      const before = size;
      size = left.size;
      return { ...about, cut: before - size };
    });
    return { rules, left };
  }
}
