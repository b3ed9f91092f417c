import { InputError } from "../../../core/errors.ts";
import type { RuleColumn } from "../../engine/columns/scope-columns.ts";
import { type FeatureCells, type NumericCells, ruleColumns } from "../../engine/input.ts";
import { placeColumns } from "../../market-file/closest.ts";
import type { MarketDefinition } from "../../market-file/definition.ts";
import { createValueMapper, resolveSpec } from "../../reviews/index.ts";
import type { Row, Table } from "../../tables/index.ts";
import type { Findings } from "../findings.ts";
import {
  binaryReader,
  type CellReader,
  categoricalReader,
  type NumberRules,
  numericReader,
  ordinalReader,
  textReader,
} from "./cell-readers.ts";
import { zeroRule } from "./zero-prices.ts";

export interface ItemCells {
  /** By feature. Opinions have none, and nor does an optional feature that the file has no values for. */
  cells: Map<string, FeatureCells>;
  /** What the scope and the portfolio read, by column. */
  columns: Map<string, RuleColumn>;
}

type Result<Cells> = () => ReturnType<CellReader<Cells>["finish"]>;

/** Reads all the columns that a market's features, scope and portfolio name. */
export class ItemColumns {
  readonly #table: Table;
  readonly #definition: MarketDefinition;
  readonly #findings: Findings;
  readonly #readers: { at: number; reader: CellReader<unknown> }[] = [];
  /** A price is often both a feature and a rule, and is read once. */
  readonly #numbers = new Map<number, Result<NumericCells>>();
  readonly #features = new Map<string, Result<FeatureCells>>();
  readonly #rules = new Map<string, { text?: Result<RuleColumn["text"]>; numbers?: Result<NumericCells> }>();

  constructor(table: Table, definition: MarketDefinition, findings: Findings) {
    this.#table = table;
    this.#definition = definition;
    this.#findings = findings;
    for (const spec of resolveSpec(definition).features) {
      const feature = definition.features[spec.name];
      if (feature.type === "opinion") continue;
      const column = feature.column ?? spec.name;
      if (table.find(column) === undefined) continue;
      const read = (reader: CellReader<FeatureCells>) => this.#features.set(spec.name, this.#read(column, reader));
      if (feature.type === "numeric")
        this.#features.set(
          spec.name,
          this.#readNumbers(column, {
            isZeroMissing: zeroRule(spec.name, feature, definition.domain),
            missing: feature.missing,
          }),
        );
      else if (feature.type === "binary") read(binaryReader({ table, column, findings }));
      else if (feature.type === "ordinal") read(ordinalReader({ table, column, findings }, feature));
      else read(categoricalReader({ table, column, findings }, createValueMapper(spec)));
    }
    for (const { name, text, numbers } of ruleColumns(definition)) {
      this.#rules.set(name, {
        text: text ? this.#read(name, textReader({ table, column: name, findings })) : undefined,
        numbers: numbers ? this.#readNumbers(name) : undefined,
      });
    }
  }

  /** The positions of the columns that are read. */
  get used(): number[] {
    return this.#readers.map(({ at }) => at);
  }

  add({ cells, number }: Row): void {
    for (const { at, reader } of this.#readers) reader.add(cells[at], number);
  }

  finish(): ItemCells {
    const { file } = this.#table;
    const cells = new Map<string, FeatureCells>();
    const columns = new Map<string, RuleColumn>();
    const empty = new Set<string>();
    for (const [name, feature] of Object.entries(this.#definition.features)) {
      const result = this.#features.get(name)?.();
      if (feature.type !== "opinion" && (!result || result.empty)) {
        const column = feature.column ?? name;
        empty.add(column);
        if (feature.optional) continue;
        if (feature.type === "numeric" || feature.type === "ordinal") {
          const reason = `every cell is empty. Remove the feature "${name}", or give it \`optional: true\`.`;
          throw new InputError(reason, { file, column });
        }
      }
      if (result) cells.set(name, result.cells);
    }
    for (const [name, rule] of this.#rules) {
      const [text, numbers] = [rule.text?.(), rule.numbers?.()];
      columns.set(name, { text: text?.cells, numbers: numbers?.cells.numbers });
      if ((text ?? numbers)?.empty) empty.add(name);
    }
    for (const column of empty) this.#findings.note("empty-columns", { file, text: column });
    return { cells, columns };
  }

  #read<Cells>(column: string, reader: CellReader<Cells>): Result<Cells> {
    this.#readers.push({ at: this.#table.indexOf(column), reader });
    let result: ReturnType<Result<Cells>> | undefined;
    return () => {
      result ??= reader.finish();
      return result;
    };
  }

  #readNumbers(column: string, rules: NumberRules = {}): Result<NumericCells> {
    const table = this.#table;
    const at = table.indexOf(column);
    const places = [placeColumns(this.#definition), this.#definition.scope?.near];
    const isPlace = (axis: "lat" | "lon") => places.some((place) => place && table.find(place[axis]) === at);
    // Some maps count longitude eastward up to 360.
    const degrees = isPlace("lat") ? 90 : isPlace("lon") ? 360 : undefined;
    const result =
      this.#numbers.get(at) ??
      this.#read(column, numericReader({ table, column, findings: this.#findings }, { ...rules, degrees }));
    this.#numbers.set(at, result);
    return result;
  }
}
