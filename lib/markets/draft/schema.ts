import * as z from "zod";
import { encodingSchema, featureSchema, marketDefinitionSchema } from "../market-file/definition.ts";

const count = z.int().nonnegative();

const COLUMN_KINDS = ["number", "boolean", "date", "category", "list", "label", "text", "url", "empty"] as const;

const columnSchema = z.object({
  name: z.string(),
  kind: z.enum(COLUMN_KINDS).describe("A `category` repeats a few values, and a `label` is short and rarely repeats"),
  filled: count.describe("Sampled rows with a value"),
  distinct: count.describe("Different values in the sample"),
  examples: z.array(z.string()).describe("The most common values, shortened. None for personal details"),
  cells: z.array(z.string()).describe("Those of the first rows, shortened. None for personal details"),
  min: z.number().optional(),
  max: z.number().optional(),
  unit: z.string().optional(),
  used: z.boolean().describe("Whether the definition names this column"),
  reason: z.string().describe("What the column is used for, or why it is left out"),
  feature: z
    .object({ name: z.string(), definition: featureSchema })
    .optional()
    .describe("The feature that this column is, or would be if the user adds it. Absent if it cannot be one"),
});

const tableSchema = z.object({
  file: z.string(),
  tables: z.array(z.int()).describe("The positions in `tables` of those that have this layout"),
  rows: count,
  sampled: count.describe("The rows that the guesses rest on"),
  columns: z.array(columnSchema),
});

const foundTableSchema = z.object({
  file: z.string(),
  member: z.string().optional(),
  sheet: z.string().optional(),
  encoding: encodingSchema,
  label: z.string().describe("The table's name in messages, and before the colon of a setting for it alone"),
  role: z.enum(["items", "reviews", "segments", "unused"]),
  columns: z.array(z.string()),
});

const guessSchema = z.object({
  path: z.array(z.string()).describe('The key in the definition, such as ["features", "price"]'),
  reason: z.string(),
});

const questionSchema = z.object({
  key: z.string().describe("The setting that answers it, such as `reviews.item`"),
  file: z.string(),
  text: z.string(),
  choices: z
    .array(z.object({ value: z.string(), label: z.string(), examples: z.array(z.string()) }))
    .describe("The likeliest is first, and the definition follows it until the question is answered"),
});

export const draftSchema = z.object({
  yaml: z.string().describe("The market file, with a comment on each guess"),
  definition: marketDefinitionSchema,
  guesses: z.array(guessSchema),
  notes: z.array(z.string()).describe("What the user should know or do before uploading"),
  questions: z.array(questionSchema).describe("Close calls. To answer one, draft again with its `key` in `set`"),
  spellings: z.record(z.string(), z.array(z.string())).describe("Names that may be one item, for `items.merge`"),
  tables: z.array(foundTableSchema).describe("Every table in the files"),
  items: tableSchema.describe("The catalogue's columns or, without one, those of the reviews that are an item's own"),
  reviews: tableSchema.optional().describe("The columns of the layout that has the most reviews"),
  otherReviews: z.array(tableSchema).describe("The other layouts of reviews"),
});

export type Draft = z.infer<typeof draftSchema>;
export type DraftColumn = z.infer<typeof columnSchema>;
export type DraftTable = z.infer<typeof tableSchema>;
export type Guess = z.infer<typeof guessSchema>;
export type ColumnKind = DraftColumn["kind"];
export type Question = z.infer<typeof questionSchema>;
