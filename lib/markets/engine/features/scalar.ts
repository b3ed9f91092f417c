import { InputError } from "../../../core/errors.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { quoted, spoken } from "../../../core/wording.ts";
import { readBoolean } from "../../../core/yes-no.ts";
import { type Compared, parseLimit } from "../../market-file/conditions.ts";
import type { FeatureOf } from "../../market-file/definition.ts";
import { Numbers, type StoredNumbers } from "../columns/numbers.ts";
import { cellKey } from "../columns/strings.ts";
import { formatNumber } from "../format.ts";
import type { Value } from "../schemas/items.ts";
import { numericScale, type Scale } from "./scales.ts";

export type ScalarDefinition = FeatureOf<"binary" | "ordinal" | "numeric" | "opinion">;

export interface ScalarHeader {
  name: string;
  /** What an empty cell stands for. */
  estimate: number;
  unit?: string;
}

const DIRECTIONS = { higher: 1, lower: -1, unknown: 0 };

export type ScalarSections = StoredNumbers & { mentions?: Uint32Array; positive?: Uint32Array };

/**
 * A feature with one number to an item, its cell: 1 or 0, a level's position from 1, an amount in the user's units,
 * or an opinion from 0 to 1. A cell is NaN where it is empty, or where no review mentions the feature.
 */
export class ScalarFeature {
  readonly isSet = false;
  readonly name: string;
  readonly label: string;
  readonly definition: ScalarDefinition;
  readonly column: Numbers;
  readonly unit?: string;
  /** 1 if customers prefer more, -1 if less, and 0 if that is not known. */
  readonly direction: number;
  readonly levels: string[];
  readonly estimate: number;
  readonly #levelNumbers?: number[];
  readonly #sections: ScalarSections;
  readonly #scale: Scale;

  constructor(definition: ScalarDefinition, { name, estimate, unit }: ScalarHeader, sections: ScalarSections) {
    this.name = name;
    this.label = definition.label ?? spoken(name);
    this.definition = definition;
    this.column = new Numbers(sections);
    this.unit = unit;
    this.direction = definition.type === "numeric" ? DIRECTIONS[definition.better ?? "higher"] : 1;
    this.levels = definition.type === "ordinal" ? definition.levels.map(String) : [];
    this.estimate = estimate;
    const levelNumbers = this.levels.map((level) => (/^\P{L}*\d\P{L}*$/u.test(level) ? parseLimit(level) : Number.NaN));
    if (levelNumbers.length > 0 && !levelNumbers.some(Number.isNaN)) this.#levelNumbers = levelNumbers;
    this.#sections = sections;
    const steps = Math.max(1, this.levels.length);
    this.#scale = definition.type === "numeric" ? numericScale(definition, this.column) : (cell) => cell / steps;
  }

  cell(row: number): number {
    return this.column.at(row);
  }

  /** The model's value, before the feature's weight. */
  score(cell: number): number {
    return this.#scale(Number.isNaN(cell) ? this.estimate : cell);
  }

  /** What a condition compares: the cell, or the level itself where all levels are numbers. */
  quantity(cell: number): number {
    return this.#levelNumbers && !Number.isNaN(cell) ? this.#levelNumbers[cell - 1] : cell;
  }

  /** The right-hand side of a condition. Among levels that are numbers, it may fall between two. */
  parseQuantity(text: string): number {
    return this.#levelNumbers && !Number.isNaN(parseLimit(text)) ? parseLimit(text) : this.quantity(this.parse(text));
  }

  /** A quantity as the name of a need has it. */
  quantityName(quantity: number): string {
    const named = this.definition.type === "binary" || (this.levels.length > 0 && !this.#levelNumbers);
    return named ? this.text(quantity) : String(quantity);
  }

  /** The cell that a user's text stands for. */
  parse(text: string): number {
    const refuse = (wanted: string, hint = "") =>
      new InputError(`${quoted(this.name)} takes ${wanted}, not ${quoted(text)}.${hint}`);
    const { type } = this.definition;
    if (type === "binary") {
      const answer = readBoolean(text);
      if (answer === undefined) throw refuse("yes or no");
      return Number(answer);
    }
    if (type === "ordinal") {
      const position = this.levels.findIndex((level) => cellKey(level) === cellKey(text)) + 1;
      if (position === 0) throw refuse(`one of ${this.levels.slice(0, 20).join(", ")}`, didYouMean(text, this.levels));
      return position;
    }
    if (type === "opinion") {
      const hundredths = text.replace(/(%|\/100)$/, "");
      const share = parseLimit(hundredths) / (hundredths === text ? 1 : 100);
      if (!(share >= 0 && share <= 1)) throw refuse("a score from 0 to 1, such as 0.9 or 90/100");
      return share;
    }
    const amount = parseLimit(text, { unit: this.unit, ...extentOf(this.column) });
    if (Number.isNaN(amount)) throw refuse(`a number${this.unit ? ` in ${this.unit}` : ""}, such as 1200.5`);
    return amount;
  }

  text(cell: number): string {
    switch (this.definition.type) {
      case "binary":
        return cell ? "yes" : "no";
      case "ordinal":
        return this.levels[cell - 1];
      case "numeric":
        return formatNumber(cell, this.unit);
      case "opinion":
        // Not a percentage: once smoothed, it is no share of any reviews.
        return `${Math.round(cell * 100)}/100`;
    }
  }

  /** With `row`, the cell is that item's own, and an opinion shows its counts. */
  describe(given: number, row?: number): Value {
    const estimate = Number.isNaN(given);
    const cell = estimate ? this.estimate : given;
    const { type } = this.definition;
    const { known } = this.column;
    const { mentions, positive } = this.#sections;
    const worse = this.direction < 0 ? known - this.column.countAtMost(cell) : this.column.countBelow(cell);
    return {
      feature: this.name,
      value: type === "binary" ? cell === 1 : type === "ordinal" ? this.levels[cell - 1] : cell,
      text: this.text(cell),
      score: this.score(cell),
      estimate,
      ...(!estimate && known > 0 && this.direction !== 0 && { betterThan: worse / known }),
      ...(mentions && positive && row !== undefined && { mentions: mentions[row], positive: positive[row] }),
    };
  }
}

export const extentOf = (column: Numbers): Compared =>
  column.known > 0 ? { least: column.nth(0), most: column.nth(column.known - 1) } : {};

export const lowerMedian = (column: Numbers): number => column.nth((column.known - 1) >> 1);
