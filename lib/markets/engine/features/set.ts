import { spoken } from "../../../core/wording.ts";
import type { FeatureOf } from "../../market-file/definition.ts";
import { type Codes, type Lists, listAt } from "../columns/sections.ts";
import { Dictionary, type StoredStrings } from "../columns/strings.ts";
import type { Value } from "../schemas/items.ts";

export interface SetHeader {
  name: string;
  /** No item has more than one value. */
  single: boolean;
}

/** The values that some item has, how many items have each, and each item's list of them. */
export type SetSections = StoredStrings & Lists & { holders: Uint32Array };

const VALUES_IN_TEXT = 6;

/** A categorical feature. An item's cell is the names of its values. */
export class SetFeature {
  readonly isSet = true;
  readonly name: string;
  readonly label: string;
  readonly definition: FeatureOf<"categorical">;
  readonly single: boolean;
  readonly values: Dictionary;
  readonly sections: SetSections;

  constructor(definition: FeatureOf<"categorical">, { name, single }: SetHeader, sections: SetSections) {
    this.name = name;
    this.label = definition.label ?? spoken(name);
    this.definition = definition;
    this.single = single;
    this.values = new Dictionary(sections);
    this.sections = sections;
  }

  codes(row: number): Codes {
    return listAt(this.sections, row);
  }

  cell(row: number): string[] {
    return Array.from(this.codes(row), (code) => this.values.at(code));
  }

  /** The codes of those of the values that some item of the market has. */
  codesOf(cell: readonly string[]): number[] {
    return cell.flatMap((value) => this.values.find(value) ?? []);
  }

  /** A value as the market spells it. */
  spelling(value: string): string {
    const code = this.values.find(value);
    return code === undefined ? value.trim() : this.values.at(code);
  }

  describe(cell: string[]): Value {
    const more = cell.length > VALUES_IN_TEXT ? ` and ${cell.length - VALUES_IN_TEXT} more` : "";
    return {
      feature: this.name,
      value: cell,
      text: cell.slice(0, VALUES_IN_TEXT).join(", ") + more || "none",
      score: Math.min(1, cell.length / Math.max(1, this.values.length)),
      estimate: false,
    };
  }
}
