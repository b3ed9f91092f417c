import { listOf } from "../../core/list-of.ts";
import { listed, spoken } from "../../core/wording.ts";
import { type ClosestDefinition, FACTOR_NAMES, type FactorName, factorFeatures } from "../market-file/closest.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import { says, wordsOf } from "./headings.ts";
import { best, type ColumnProfile, knownNumbers } from "./profile.ts";
import type { Guess } from "./schema.ts";

const BRAND =
  /^(?:details |product )?(?:brand|manufacturer|maker|make|chain|vendor|publisher|developer|company)(?: name)?$/;
const REVIEW_COUNT =
  /^(?:(?:total|num|n|no|number|count|user|of|rating) )*(?:reviews?|ratings?|opinions?|votes?)(?: (?:count|total|num|number))?$/;
const SURROUNDINGS = /\b(?:nearby|distance|dist)\b/;
const FEATURES_NAMED = 6;

const INTRODUCTION =
  "What makes a rival close. These likenesses are multiplied: `weight: 2` counts one twice, and `weight: 0` drops it.";

const heading = ({ name }: ColumnProfile): string => wordsOf(name).join(" ");
const isFilled = ({ filled, cells }: ColumnProfile): boolean => filled >= cells.length / 2;

export function findCoordinates(
  columns: readonly ColumnProfile[],
): { lat: ColumnProfile; lon: ColumnProfile } | undefined {
  const find = (sense: "latitude" | "longitude", limit: number) =>
    columns.find(
      (column) =>
        says(column.name, sense) &&
        column.numbers &&
        isFilled(column) &&
        (column.counts.length > 1 || column.cells.length === 1) &&
        knownNumbers(column).every((degrees) => Math.abs(degrees) <= limit),
    );
  const [lat, lon] = [find("latitude", 90), find("longitude", 180)];
  return lat && lon && { lat, lon };
}

/** Under "rating" there may be a count or a score. A count is whole, and runs beyond any scale of stars. */
function findReviewCount(columns: readonly ColumnProfile[]): ColumnProfile | undefined {
  return best(columns, (column) => {
    if (!column.numbers || !isFilled(column) || !REVIEW_COUNT.test(heading(column)) || heading(column) === "rating")
      return 0;
    const numbers = knownNumbers(column);
    const most = numbers.at(-1) ?? 0;
    return numbers.every(Number.isInteger) && most > 10 && most;
  });
}

function columnOf(columns: readonly ColumnProfile[], { features }: MarketDefinition, name: string) {
  const feature = features[name];
  return columns.find((one) => one.name === (("column" in feature && feature.column) || name));
}

/** A mark out of 100 is a verdict, and what lies nearby is the place again. Neither says what an item is. */
const isSpec = (column?: ColumnProfile): boolean =>
  !column || !(column.numbers?.unit?.symbol.startsWith("/") || SURROUNDINGS.test(heading(column)));

function named(names: string[]): string {
  const more = names.length - FEATURES_NAMED;
  return listed([...names.slice(0, FEATURES_NAMED).map(spoken), ...(more > 0 ? [`${more} more`] : [])]);
}

/** Adds the brand, and each factor that the market will have data for. `columns` are those that this reads. */
export function withClosest(
  draft: MarketDefinition,
  itemColumns: readonly ColumnProfile[],
): { definition: MarketDefinition; guesses: Guess[]; columns: ColumnProfile[] } {
  const usable = itemColumns.filter((column) => !column.personal && !column.fault && !column.nameless);
  const isName = ({ name }: ColumnProfile) => [draft.items?.name, ...listOf(draft.items?.id)].includes(name);
  const brand = usable.find(
    (column) => BRAND.test(heading(column)) && isFilled(column) && !column.numbers && !isName(column),
  );
  const place = findCoordinates(usable);
  const fame = findReviewCount(usable.filter((column) => !column.placeholders));
  const { scope, ...rest } = { ...draft, ...(brand && { items: { ...draft.items, brand: brand.name } }) };
  const { kind, price, specs: numbers, extras: others } = factorFeatures(rest);
  const specs = numbers.filter((name) => isSpec(columnOf(usable, draft, name)));
  const { reviews, segments, items } = draft;
  const hasNeeds = Boolean(reviews ?? segments);
  // Needs compare what customers ask for. Nobody asks for a list of ingredients, though it says what an item is.
  const isMakeUp = (name: string) => draft.features[name].fixed && columnOf(usable, draft, name)?.kind === "list";
  const extras = hasNeeds ? others.filter(isMakeUp) : others;

  const reasons: Record<FactorName, string | false | undefined> = {
    kind: kind.length > 0 && `The same kind of thing, by ${named(kind)}. Kinds that often go together count in part.`,
    place: place && "Near each other. Add `km: 2.5` to say at what distance the likeness is a half.",
    price: price.length > 0 && "A like price: the smaller over the larger.",
    words: `Words that their names${items?.about?.length ? " and descriptions" : ""} share, brands aside.`,
    specs:
      specs.length > 0
        ? `Alike in ${named(specs)}. \`features: [a, b]\` chooses others.`
        : items?.variantsByName && "Alike in the sizes that their names give, such as 64GB.",
    talk: reviews && "Their reviewers talk of the same things.",
    activity: reviews?.date && "In business at the same time, by the dates of their reviews.",
    fame: (fame ?? reviews) && "The rival is about as well known, by its number of reviews.",
    extras: extras.length > 0 && `What both have, by ${named(extras)}.`,
    needs: hasNeeds && "They serve the same customers' needs. This mostly settles near ties.",
  };
  const settings: ClosestDefinition = {
    place: place && { lat: place.lat.name, lon: place.lon.name },
    specs: specs.length < numbers.length ? { features: specs } : undefined,
    extras: hasNeeds ? { features: extras } : undefined,
    fame: fame && { column: fame.name },
  };
  const factors = FACTOR_NAMES.filter((name) => reasons[name]);
  const closest = Object.fromEntries(factors.map((name) => [name, { ...settings[name], weight: 1 }]));
  if (settings.specs) closest.specs ??= { ...settings.specs, weight: 1 };
  return {
    definition: { ...rest, closest, ...(scope && { scope }) },
    guesses: [
      ...(brand ? [{ path: ["items", "brand"], reason: "Lists show it beside each name." }] : []),
      { path: ["closest"], reason: INTRODUCTION },
      ...factors.map((name) => ({ path: ["closest", name], reason: reasons[name] as string })),
    ],
    columns: [brand, place?.lat, place?.lon, fame].filter((column) => column !== undefined),
  };
}
