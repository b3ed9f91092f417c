import * as z from "zod";
import { parseNumber } from "../../core/numbers.ts";
import { MAX_FEATURES, MAX_SCOPE_RULES } from "../limits.ts";
import { ENCODINGS } from "../tables/encodings.ts";
import { checkClosest, closestSchema } from "./closest.ts";
import { isOrdering, parseCondition } from "./conditions.ts";
import { MAX_ATTRIBUTES, MAX_FILES, MAX_MARKS, MAX_NAMES_FOR_A_KEY } from "./limits.ts";

export const DOMAINS = [
  "hotels",
  "rentals",
  "restaurants",
  "cameras",
  "recipes",
  "apps",
  "software",
  "electronics",
  "groceries",
  "services",
] as const;

const text = z.string().min(1).max(1000);
const words = z.array(text).max(1000);
const cell = z.union([text, z.number(), z.boolean()]);

export const marketNameSchema = z
  .string()
  .max(63)
  .regex(/^[a-z0-9][a-z0-9-]*$/, "use lower-case letters, digits and hyphens, and start with a letter or a digit")
  .describe("The market's name: lower-case letters, digits and hyphens.");

const anyFeature = {
  label: z.string().min(1).max(100).optional().describe("What people call it. The default is made from its name."),
  words: words.optional().describe("Words and phrases by which reviews mention the feature, beside the domain's."),
  weight: z.number().gt(0).max(1).optional().describe("Multiplies the feature's value: above 0, and at most 1."),
  always: z.boolean().optional().describe("Every customer needs this, whether or not they say so."),
  fixed: z.boolean().optional().describe("An owner cannot change this, so it is never suggested as an improvement."),
};

const columnFeature = {
  column: text.optional().describe("The column of the items file. The default is the feature's name."),
  optional: z
    .boolean()
    .optional()
    .describe("Leave the feature out, rather than fail, if its column is empty or absent."),
  ...anyFeature,
};

const binary = z.strictObject({ type: z.literal("binary"), ...columnFeature }).describe("An item has it, or not.");

const ordinal = z
  .strictObject({
    type: z.literal("ordinal"),
    levels: z
      .array(cell)
      .min(1)
      .max(1000)
      .refine(
        (levels) => new Set(levels.map((level) => String(level).trim().toLowerCase())).size === levels.length,
        "a level is listed twice",
      )
      .describe("The levels, from the worst to the best."),
    ...columnFeature,
  })
  .describe("One of a few ordered levels, such as stars.");

const numeric = z
  .strictObject({
    type: z.literal("numeric"),
    better: z
      .enum(["higher", "lower", "unknown"])
      .optional()
      .describe(
        "Which way customers prefer: higher unless given. With `unknown`, it counts for likeness and gets no advice.",
      ),
    range: z
      .tuple([z.number(), z.number()])
      .refine(([low, high]) => low < high, "the first number must be the smaller; `better: lower` turns a scale round")
      .optional()
      .describe("[lowest, highest]: the value is linear between them. Without it, items are ranked."),
    demand: z
      .array(z.tuple([z.number(), z.number().min(0).max(1)]))
      .min(2)
      .max(1000)
      .optional()
      .describe("Points of [value, share of customers who accept it], joined by straight lines."),
    zero: z.enum(["free", "missing"]).optional().describe("What 0 means. For a price, the other prices decide."),
    missing: words.optional().describe("Cells that stand for no value, such as `Ask for price`."),
    unit: z.string().min(1).max(20).optional().describe("Shown with values. The default is the unit in the cells."),
    ...columnFeature,
  })
  .superRefine(({ demand, range, better = "higher" }, context) => {
    if (!demand) return;
    const refuse = (message: string) => context.addIssue({ code: "custom", path: ["demand"], message });
    const points = demand.toSorted((a, b) => a[0] - b[0]);
    const steps = points.slice(1).map(([value, share], at) => [value - points[at][0], share - points[at][1]]);
    if (range) refuse("give `demand` or `range`, not both");
    else if (better === "unknown") refuse("a curve has a direction, so `better` cannot be `unknown`");
    else if (steps.some(([run]) => run === 0)) refuse("two points have the same value");
    else if (steps.some(([, rise]) => (better === "lower" ? rise > 0 : rise < 0))) {
      refuse(
        `the curve disagrees with \`better: ${better}\`: a ${better} value must not be accepted by fewer customers`,
      );
    }
  })
  .describe("A number, such as a price or a size.");

const valueRule = z.strictObject({
  match: words.optional().describe("Words and phrases that stand for this value. The default is its name."),
  not: words.optional().describe("Phrases that hold one of those, but mean something else."),
});

const categorical = z
  .strictObject({
    type: z.literal("categorical"),
    values: z
      .record(text, valueRule)
      .optional()
      .describe("One name for each value that cells and reviews spell in many ways, beside the domain's."),
    ...columnFeature,
  })
  .describe("A set of values. A cell holds one value, a delimited list or a JSON array.");

const opinion = z
  .strictObject({ type: z.literal("opinion"), ...anyFeature })
  .describe("What reviewers think of something, such as cleanliness.");

export const featureSchema = z.discriminatedUnion("type", [binary, ordinal, numeric, categorical, opinion]);

const featureName = z
  .string()
  .max(100)
  .regex(
    /^(?!.* \+ )[^\s<>=≤≥≠](?:[^<>=≤≥≠]*[^\s<>=≤≥≠])?$/,
    'a name holds no <, >, = or " + ", and no space at its ends',
  );

export const conditionSchema = text.superRefine((written, context) => {
  const condition = parseCondition(written);
  if (!condition) context.addIssue({ code: "custom", message: "write a column, one of < <= = != >= >, and a value" });
  else if (isOrdering(condition.operator) && !parseNumber(condition.value)) {
    context.addIssue({ code: "custom", message: `${condition.operator} needs a number after it` });
  }
});

const PERCENTAGE = "write a percentage, such as 50%";
const percentageSchema = z.string(PERCENTAGE).regex(/^\d{1,9}(\.\d{1,9})? ?%$/, PERCENTAGE);

const scopeSchema = z
  .strictObject({
    same: z.array(text).max(MAX_SCOPE_RULES).optional().describe("Columns in which a rival equals the item."),
    different: z.array(text).max(MAX_SCOPE_RULES).optional().describe("Columns in which a rival differs from it."),
    within: z
      .record(text, percentageSchema)
      .optional()
      .describe("`price: 50%` means that the larger price is at most 1.5 times the smaller."),
    near: z
      .strictObject({
        lat: text.describe("The column of latitudes, in degrees."),
        lon: text.describe("The column of longitudes, in degrees."),
        km: z.number().positive().describe("The greatest distance, as the crow flies."),
      })
      .optional()
      .describe("How far away a rival can be."),
    where: z
      .array(conditionSchema)
      .max(MAX_SCOPE_RULES)
      .optional()
      .describe("Conditions on a rival, such as `minimum_nights<28`. `reviews` is its count of reviews."),
  })
  .describe("Which items can be rivals at all. It names columns of the items file, and never changes a score.");

const columns = z.union(
  [text, z.array(text).min(1).max(MAX_NAMES_FOR_A_KEY)],
  "write a column, or a list such as [a, b]",
);
const path = text.describe("A path relative to the market file.");

export const encodingSchema = z
  .enum(ENCODINGS)
  .optional()
  .describe("Of a text file that is not UTF-8 and has no byte-order mark.");

const tableChoice = {
  member: text.optional().describe("The file inside a zip. Without it, all that have the columns are read."),
  sheet: text.optional().describe("The sheet of a workbook, or the list in nested JSON, such as `data.reviews`."),
  decimal: z.enum(["comma", "point"]).optional().describe("The decimal mark, where the numbers leave it open."),
  encoding: encodingSchema,
};

const anyEntry = {
  file: path,
  ...tableChoice,
  columns: z
    .record(text, text)
    .optional()
    .describe("For an item's columns that this file calls otherwise: `price: Cost`."),
};

const filesOf = <Entry extends z.ZodType>(entry: Entry) =>
  z
    .union(
      [
        text,
        z
          .array(z.union([text, entry]))
          .min(1)
          .max(MAX_FILES),
      ],
      "write a path, or a list such as [a.csv, b.csv]",
    )
    .describe("A path relative to the market file, a pattern such as `reviews/*.csv`, or a list of these.");

const itemsSchema = z
  .strictObject({
    file: filesOf(z.strictObject(anyEntry).describe("A file with settings of its own.")).optional(),
    ...tableChoice,
    id: columns.optional().describe("The column that identifies an item, or several that do together. Ids are text."),
    name: text.optional().describe("The column of names. Without it, an item goes by its id."),
    url: text.optional().describe("The column of URLs, for watches."),
    brand: text.optional().describe("The column of brands or makers, which lists show."),
    about: z.array(text).max(MAX_NAMES_FOR_A_KEY).optional().describe("Columns of free text on what an item is."),
    repeats: z.enum(["first", "last"]).optional().describe("Which row counts where rows with one id disagree."),
    merge: z
      .record(text, words)
      .optional()
      .describe("Other spellings by which reviews name an item, under its id: `Swan: [The Swan, Swan Inn]`."),
    variantsByName: z
      .boolean()
      .optional()
      .describe("Names that differ only in colour, size or carrier are variants of one product, and never rivals."),
  })
  .refine(({ file, id }) => !file || id, { path: ["id"], message: "this is required" })
  .describe("The table of items, one to a row. Without `file`, these are columns of the reviews.");

const reviewColumns = {
  item: columns.optional().describe("The column with the id of the item reviewed. Without it, each file is one item."),
  text: columns.optional().describe("The column or columns with the review's text."),
  liked: columns.optional().describe("The column or columns with what the reviewer liked."),
  disliked: columns.optional().describe("The column or columns with what the reviewer disliked."),
  id: text.optional().describe("The column that identifies a review, so that a repeat counts once."),
  date: columns.optional().describe("The column with the review's date, or those of its year, month and day."),
  asOf: text
    .optional()
    .describe("For dates such as `3 months ago`: the column with the day of the scrape, or that day as 2025-01-31."),
  title: text.optional().describe("The column with the review's title."),
  rating: text.optional().describe("The column with the reviewer's overall rating."),
  outOf: z.int().min(1).max(100).optional().describe("The top of the ratings' scale. Without it, the ratings show it."),
  reviewer: text.optional().describe("The column that identifies a reviewer, to count those that two items share."),
};

const reviewEntrySchema = z
  .strictObject({
    ...anyEntry,
    itemId: text.optional().describe("The item that all of this file reviews."),
    ...reviewColumns,
  })
  .describe("A file with settings of its own. With `text`, `liked` or `disliked`, it has only the columns named here.");

const reviewsSchema = z
  .strictObject({
    file: filesOf(reviewEntrySchema),
    ...tableChoice,
    ...reviewColumns,
    dateOrder: z
      .enum(["day-first", "month-first"])
      .optional()
      .describe("How to read 01/02/2025 in a file whose own dates leave it open."),
    since: z.iso.date("write a date as 2025-01-31").optional().describe("Leave out reviews from before this day."),
    attributes: z
      .array(text)
      .max(MAX_ATTRIBUTES)
      .optional()
      .describe("Columns to filter and split the reviews by, such as the reviewer's country."),
    marks: z
      .record(featureName, text)
      .refine((marks) => Object.keys(marks).length <= MAX_MARKS, `name at most ${MAX_MARKS} marks`)
      .optional()
      .describe("The columns with the reviewers' own marks, by topic: `cleanliness: clean_rating`."),
  })
  .refine(({ text, liked, disliked }) => text || liked || disliked, {
    path: ["text"],
    message: "this is required, unless `liked` or `disliked` is given",
  })
  .refine(({ since, date }) => !since || date, { path: ["since"], message: "`since` needs a `date` column" })
  .describe("The table of reviews, one to a row.");

export const marketDefinitionSchema = z
  .strictObject({
    market: marketNameSchema,
    domain: z.enum(DOMAINS).optional().describe("A built-in vocabulary for reading reviews and cells."),
    items: itemsSchema.optional(),
    reviews: reviewsSchema.optional(),
    segments: z
      .strictObject({ file: path, ...tableChoice })
      .optional()
      .describe("A search log or a survey, with the columns `needs` and `customers`."),
    rivals: z
      .strictObject({
        file: text.describe("A path relative to the market file."),
        ...tableChoice,
        item: text.optional().describe("The column with an item's id. The default is the first."),
        rival: text.optional().describe("The column with its rival's id. The default is the second."),
      })
      .optional()
      .describe("Pairs of items that are known to compete, against which the closest ranking is checked."),
    features: z
      .record(featureName, featureSchema)
      .refine((features) => Object.keys(features).length <= MAX_FEATURES, `name at most ${MAX_FEATURES} features`)
      .default({})
      .describe("What customers may care about, by name."),
    closest: closestSchema.optional(),
    scope: scopeSchema.optional(),
    portfolio: z
      .record(text, z.union([cell, z.array(cell).min(1)]))
      .optional()
      .describe("Your own items: those with this value, or one of these values, in every column named."),
    opinions: z
      .enum(["smoothed", "paper"])
      .optional()
      .describe("`smoothed`, the default, trusts few mentions less. `paper` is the plain share of positive reviews."),
    minCustomers: z
      .number()
      .min(0)
      .optional()
      .describe("Drop segments with fewer customers than this. Answers get faster, and are marked as approximate."),
  })
  .superRefine(({ items, reviews, features }, context) => {
    if (reviews) return;
    if (!items?.file) context.addIssue({ code: "custom", message: "name an `items` file, a `reviews` file, or both" });
    for (const [name, { type }] of Object.entries(features)) {
      if (type === "opinion") {
        context.addIssue({ code: "custom", path: ["features", name], message: "an opinion needs a `reviews` file" });
      }
    }
  })
  .superRefine(checkClosest)
  .meta({ title: "Compset market file", description: "A market: its files, its features and its scope." });

export type MarketDefinition = z.infer<typeof marketDefinitionSchema>;
export type FeatureDefinition = z.infer<typeof featureSchema>;
export type FeatureType = FeatureDefinition["type"];
export type FeatureOf<Type extends FeatureType> = Extract<FeatureDefinition, { type: Type }>;
export type ScopeDefinition = z.infer<typeof scopeSchema>;
export type Domain = (typeof DOMAINS)[number];
export type ItemsDefinition = z.infer<typeof itemsSchema>;
export type ReviewEntry = z.infer<typeof reviewEntrySchema>;
export type ReviewsDefinition = z.infer<typeof reviewsSchema>;
