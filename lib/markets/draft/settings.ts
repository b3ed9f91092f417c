/* Keys of the market file that the user has settled, as in `init --set features.price.better=lower`. */

import { Document, parse } from "yaml";
import { InputError } from "../../core/errors.ts";
import { encodingSchema, type MarketDefinition } from "../market-file/definition.ts";
import { parseMarketFile } from "../market-file/parse.ts";
import { readList, type Table, type TableSource } from "../tables/index.ts";
import { REVIEW_KEYS } from "./review-columns.ts";
import type { Settings } from "./roles/questions.ts";

/** `FILE:encoding` is needed before any table can be opened. */
export function withEncoding(source: TableSource, set: Settings): TableSource {
  const { data, error } = encodingSchema.safeParse(set[`${source.name}:encoding`] ?? source.encoding);
  if (error) throw new InputError(`encoding: ${error.issues[0].message}`, { file: source.name });
  return { ...source, open: () => source.open(), encoding: data };
}

/** Writes in the settings that the choice of columns has not already followed. The result is checked as any market file is. */
export function withSettings(definition: MarketDefinition, set: Settings, tables: readonly Table[]): MarketDefinition {
  const document = new Document(definition, { aliasDuplicateObjects: false });
  for (const [written, value] of Object.entries(set)) {
    const file = tables
      .flatMap(({ file, source }) => [file, source.name])
      .find((name) => written.startsWith(`${name}:`));
    const key = file ? written.slice(file.length + 1) : written;
    const isColumn = REVIEW_KEYS.some((name) => key === `reviews.${name}`) && !/^\d{4}-\d\d-\d\d$/.test(value);
    if (isColumn && !tables.some((table) => table.find(value) !== undefined)) {
      for (const name of readList(value))
        (tables.find((table) => table.find(name) !== undefined) ?? tables[0]).indexOf(name);
    }
    if (isColumn || (file && key === "encoding")) continue;
    if (file)
      throw new InputError(`${key} cannot be set for one file. Only its encoding and its reviews' columns can.`, {
        file,
      });
    try {
      if (value === "") document.deleteIn(key.split("."));
      else
        document.setIn(
          key.split("."),
          /^[[{]/.test(value)
            ? parse(value, { schema: "failsafe" })
            : String(Number(value)) === value
              ? Number(value)
              : value,
        );
    } catch (cause) {
      throw new InputError(
        `${written} cannot be set to "${value}". Write a key of the market file, such as reviews.item=hotel.`,
        {},
        { cause },
      );
    }
  }
  try {
    return parseMarketFile(Buffer.from(document.toString()), "");
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.reason.replace(/^line \d+: /gm, "")) : error;
  }
}
