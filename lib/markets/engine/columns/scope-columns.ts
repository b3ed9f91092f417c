import type { Sections } from "../../../core/snapshot.ts";
import { readBoolean } from "../../../core/yes-no.ts";
import { Numbers, storeNumbers } from "./numbers.ts";
import { nest, unnest } from "./sections.ts";
import { Dictionary, storeDictionary } from "./strings.ts";

/** A column that the scope, the portfolio or a factor names. */
export interface RuleColumn {
  /** Row r holds `values[codes[r]]`, as written, or nothing where the code is -1. */
  text?: { values: readonly string[]; codes: Int32Array };
  /** NaN where the cell is empty. */
  numbers?: Float64Array;
}

/** The code of a text that no item has. It is a value, unlike NaN, and equals no other. */
const UNHEARD_OF = -1;

function storeText({ values, codes }: NonNullable<RuleColumn["text"]>): Sections {
  // In a column of nothing but yes and no, t and TRUE are one value.
  const flags = values.map(readBoolean);
  const dictionary = storeDictionary(flags.includes(undefined) ? values : flags.map((flag) => (flag ? "yes" : "no")));
  const cells = new Float64Array(codes).map((code) =>
    code < 0 || !values[code].trim() ? Number.NaN : dictionary.codes[code],
  );
  return { ...nest("values", dictionary.strings), ...nest("codes", storeNumbers(cells, { withRows: true })) };
}

export function storeColumn({ text, numbers }: RuleColumn): Sections {
  return {
    ...(text && storeText(text)),
    ...(numbers && nest("numbers", storeNumbers(numbers, { withRows: true }))),
  };
}

/** A column of the items file that the scope or the portfolio names, as text, as numbers or as both. */
export class ScopeColumn {
  readonly name: string;
  readonly numbers?: Numbers;
  /** Each row's text, as its code. */
  readonly codes?: Numbers;
  readonly #values?: Dictionary;

  constructor(name: string, sections: Sections) {
    this.name = name;
    if (sections["numbers.codes"]) this.numbers = new Numbers(unnest("numbers", sections));
    if (sections["values.utf8"]) {
      this.codes = new Numbers(unnest("codes", sections));
      this.#values = new Dictionary(unnest("values", sections));
    }
  }

  codeOf(text: string): number {
    const flag = ["no", "yes"][Number(readBoolean(text))];
    return this.#values?.find(text) ?? (flag ? this.#values?.find(flag) : undefined) ?? UNHEARD_OF;
  }

  value(row: number): string | number | null {
    const cell = (this.numbers ?? this.codes)?.at(row) ?? Number.NaN;
    if (Number.isNaN(cell)) return null;
    return this.numbers ? cell : (this.#values?.at(cell) ?? null);
  }
}
