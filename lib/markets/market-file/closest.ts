import * as z from "zod";
import { MAX_FEATURES } from "../limits.ts";
import { MAX_FACTOR_WEIGHT } from "./limits.ts";

const text = z.string().min(1).max(1000);
const features = z.array(text).max(MAX_FEATURES).optional();

const factor = <Shape extends z.ZodRawShape>(description: string, shape: Shape) =>
  z
    .strictObject({
      ...shape,
      weight: z
        .number()
        .min(0)
        .max(MAX_FACTOR_WEIGHT)
        .optional()
        .describe("1 unless given. 2 counts the factor twice, and 0 drops it."),
    })
    .optional()
    .describe(description);

export const closestSchema = z
  .strictObject({
    kind: factor("What kind of thing an item is.", {
      feature: text.optional().describe("A categorical feature. The default is the first that always applies."),
    }),
    place: factor("How near two items are.", {
      lat: text.optional().describe("The column of latitudes. The default is that of the scope's `near`."),
      lon: text.optional().describe("The column of longitudes."),
      km: z.number().min(0.001).optional().describe("The distance at which the likeness is a half: 2.5 unless given."),
    }),
    price: factor("How alike two prices are.", {
      feature: text.optional().describe("A numeric or ordinal feature. The default is the one named like a price."),
    }),
    words: factor("The words that two items' names and `about` texts share.", {}),
    specs: factor("Size, and other numbers that say what an item is.", {
      features: features.describe("Numeric or ordinal features. The default is all but the price and ratings."),
    }),
    talk: factor("What two items' customers talk of.", {}),
    activity: factor("Whether two items were in business at the same time, by the dates of their reviews.", {}),
    fame: factor("Whether a rival is about as well known as the item.", {
      column: text.optional().describe("A column that counts reviews or sales. The default is to count the reviews."),
    }),
    extras: factor("What two items both have. It stands in for `needs` in a market without segments.", {
      features: features.describe("Binary or categorical features. The default is all but the kind and the brand."),
    }),
    needs: factor("How nearly two items serve the same customers' needs.", {}),
  })
  .describe("The factors of the `closest` ranking. Each applies wherever the market has data for it, named or not.");

export type ClosestDefinition = z.infer<typeof closestSchema>;
export type FactorName = keyof ClosestDefinition;

/** In the order in which they are shown. */
export const FACTOR_NAMES = closestSchema.keyof().options;

interface Definition {
  features: Record<string, { type: string; column?: string; always?: boolean }>;
  items?: { brand?: string };
  scope?: { near?: { lat: string; lon: string } };
  closest?: ClosestDefinition;
}

const NUMBERS = ["numeric", "ordinal"];
const TYPES = { kind: ["categorical"], price: NUMBERS, specs: NUMBERS, extras: ["binary", "categorical"] };
const KIND = /^(kind|type|categor(y|ies)|cuisines?|genres?)$/i;
const PRICE = /price|cost/i;
/** A verdict on an item says nothing of what it is. */
const RATING = /rating|score|rank/i;

/** The features that each factor compares: those that the market file names, or else those that fit. */
export function factorFeatures({ features, items, closest = {} }: Definition): Record<keyof typeof TYPES, string[]> {
  const fitting = (factor: keyof typeof TYPES) =>
    Object.keys(features).filter(
      (name) => TYPES[factor].includes(features[name].type) && (features[name].column ?? name) !== items?.brand,
    );
  const kinds = fitting("kind");
  const kind =
    closest.kind?.feature ?? kinds.find((name) => features[name].always) ?? kinds.find((name) => KIND.test(name));
  const prices = fitting("price").filter((name) => PRICE.test(name));
  const price = closest.price?.feature ?? prices.find((name) => name.toLowerCase() === "price") ?? prices[0];
  return {
    kind: kind === undefined ? [] : [kind],
    price: price === undefined ? [] : [price],
    specs: closest.specs?.features ?? fitting("specs").filter((name) => name !== price && !RATING.test(name)),
    extras: closest.extras?.features ?? fitting("extras").filter((name) => name !== kind),
  };
}

/** The columns that say where an item is. */
export function placeColumns({ closest, scope }: Definition): { lat: string; lon: string } | undefined {
  const { lat = scope?.near?.lat, lon = scope?.near?.lon } = closest?.place ?? {};
  return lat === undefined || lon === undefined ? undefined : { lat, lon };
}

export function checkClosest(definition: Definition, context: z.RefinementCtx): void {
  const refuse = (factor: string, message: string) =>
    context.addIssue({ code: "custom", path: ["closest", factor], message });
  for (const [factor, names] of Object.entries(factorFeatures(definition))) {
    const types = TYPES[factor as keyof typeof TYPES];
    const wrong = names.find((name) => !types.includes(definition.features[name]?.type));
    if (wrong !== undefined) refuse(factor, `"${wrong}" is no ${types.join(" or ")} feature of this market`);
  }
  if (definition.closest?.place && definition.closest.place.weight !== 0 && !placeColumns(definition)) {
    refuse("place", "name the columns `lat` and `lon`");
  }
}
