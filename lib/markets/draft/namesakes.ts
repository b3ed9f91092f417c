import { counted } from "../../core/wording.ts";
import { ABSENT, FingerprintMap, fingerprint } from "../indexing/fingerprint.ts";
import { detach, isMissing } from "../tables/index.ts";
import { type Choice, choose } from "./choice.ts";
import { findCoordinates } from "./closest.ts";
import { says } from "./headings.ts";
import { findName, findUrl } from "./item-roles.ts";
import { SAMPLE_ROWS } from "./limits.ts";
import type { ColumnProfile } from "./profile.ts";
import type { Sample } from "./sample.ts";

/** The rows that have one key. */
type Group = string[][];

/** Past this many rows in all, a group keeps only a few. */
const MOST_KEPT = 4 * SAMPLE_ROWS;
const FEW_IN_A_GROUP = 20;

/** A sample would miss most repeats, so this reads the whole table. `isAll` says that none had to be left out. */
async function repeatedRows({ table }: Sample, key: ColumnProfile): Promise<{ groups: Group[]; isAll: boolean }> {
  const seen = new FingerprintMap();
  const groups = new Map<string, Group>();
  let [kept, isAll] = [0, true];
  for await (const rows of table.batches()) {
    for (const { cells } of rows) {
      const print = fingerprint(cells[key.at]);
      if (seen.get(print) === ABSENT) seen.set(print, 0);
      else if (cells[key.at] && groups.size < SAMPLE_ROWS) groups.set(detach(cells[key.at]), []);
      else if (cells[key.at] && !groups.has(cells[key.at])) isAll = false;
    }
  }
  if (groups.size === 0) return { groups: [], isAll };
  for await (const rows of table.batches()) {
    for (const { cells } of rows) {
      const group = groups.get(cells[key.at]);
      if (!group) continue;
      if (kept++ < MOST_KEPT || group.length < FEW_IN_A_GROUP)
        group.push(cells.map((cell) => detach(cell.slice(0, 300))));
      else isAll = false;
    }
  }
  return { groups: [...groups.values()], isAll };
}

const NO_SPECS = [
  "bookkeeping",
  "price",
  "sidePrice",
  "popularity",
  "rating",
  "rowNumber",
  "owner",
  "address",
] as const;

export const isSpec = ({ name, kind, numbers }: ColumnProfile): boolean =>
  (kind === "category" || (kind === "number" && numbers?.unit?.kind !== "currency")) &&
  !NO_SPECS.some((sense) => says(name, sense));

/** What stays the same for an item from month to month, as a price or a rank does not. The most readable first. */
function lastingTraits(columns: readonly ColumnProfile[], key: ColumnProfile, isReviewed: boolean): ColumnProfile[][] {
  const usable = columns.filter(
    (column) => column !== key && !column.personal && !column.nameless && column.filled > column.cells.length / 2,
  );
  const each = (test: (column: ColumnProfile) => unknown) => usable.filter(test).map((column) => [column]);
  const place = findCoordinates(usable);
  const url = findUrl(usable);
  const where = [
    ...each(
      ({ name, kind }) =>
        says(name, "address") &&
        kind !== "boolean" &&
        !(["measureOfPlace", "latitude", "longitude"] as const).some((sense) => says(name, sense)),
    ),
    ...(place ? [[place.lat, place.lon]] : []),
    ...each(({ name }) => says(name, "owner")),
    ...(url ? [[url]] : []),
  ];
  // Reviews that give a name alone could not tell its sizes and colours apart.
  if (isReviewed) return where;
  // One address or link is one item. One brand's model may come with many engines.
  return where.some(([{ name }]) => !says(name, "owner") && !says(name, "origin"))
    ? where
    : [...where, ...each(isSpec)];
}

/** A search adds its own query to each link. */
const traitIn = (cells: string[], trait: ColumnProfile[]): string =>
  trait
    .map(({ at, kind }) =>
      isMissing(cells[at]) ? "" : kind === "url" ? cells[at].replace(/(?:[?#]|\/ref=).*/, "") : cells[at],
    )
    .join("");

/** A row that only lacks a cell is no sign of another item, though it becomes one once the cell is part of the id. */
function splitBy(groups: Group[], trait: ColumnProfile[], isInId = false): Group[] {
  return groups.flatMap((group) => {
    const parts = new Map<string, Group>();
    for (const cells of group) {
      const value = traitIn(cells, trait);
      if (!parts.get(value)?.push(cells)) parts.set(value, [cells]);
    }
    return isInId || parts.size - Number(parts.has("")) > 1 ? [...parts.values()] : [group];
  });
}

/** The item's id: its key, with what it takes to keep namesakes apart. `repeats` is given where rows of one item may remain. */
export async function settleId(
  sample: Sample,
  key: ColumnProfile,
  reason: string,
  isReviewed = false,
): Promise<{ id: Choice; repeats?: string }> {
  let { groups, isAll } = await repeatedRows(sample, key);
  const repeated = groups.length;
  const name = findName(sample.columns);
  // Where items have no names, the best key may be a part's, such as `processor_name`, which many items share.
  const isOfPart = !isReviewed && key.uniqueness < 0.5 && !says(key.name, "id") && !says(key.name, "entity");
  const isGiven = key !== name && !isOfPart;
  // Two exports may each number their items from 1. Otherwise an id is taken at its word.
  const isRenumbered = isGiven && name && key.kind === "number" && splitBy(groups, [name]).length > 1.5 * repeated;
  const traits = isRenumbered ? [[name]] : isGiven ? [] : lastingTraits(sample.columns, key, isReviewed);
  const columns = [key];
  for (;;) {
    const [finest] = traits
      .map((trait) => ({ trait, parts: splitBy(groups, trait) }))
      .sort((a, b) => b.parts.length - a.parts.length);
    if (!finest || finest.parts.length === groups.length) break;
    columns.push(...finest.trait);
    groups = splitBy(groups, finest.trait, true);
  }
  const apart = `${counted(repeated, "value of the first repeats", "values of the first repeat")}, and the rest keeps namesakes apart.`;
  const repeats = groups.filter((group) => group.length > 1).length;
  const which = isAll ? counted(repeats, "item has", "items have") : "Some items may have";
  return {
    id: choose(columns, columns.length > 1 ? `Together these identify an item: ${apart}` : reason) as Choice,
    repeats:
      repeats > 0 || !isAll
        ? `${which} several rows. They are joined, and where they disagree the first counts.`
        : undefined,
  };
}
