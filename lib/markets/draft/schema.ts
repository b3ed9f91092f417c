import * as z from "zod";
import { featureSchema, marketDefinitionSchema } from "../market-file/definition.ts";

const count = z.int().nonnegative();

const COLUMN_KINDS = ["number", "boolean", "date", "category", "list", "label", "text", "url", "empty"] as const;

const columnSchema = z.object({
  name: z.string(),
  kind: z.enum(COLUMN_KINDS).describe("A `category` repeats a few values, and a `label` is short and rarely repeats"),
  filled: count.describe("Sampled rows with a value"),
  distinct: count.describe("Different values in the sample"),
  examples: z.array(z.string()).describe("The most common values, shortened. None for personal details"),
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
  rows: count,
  sampled: count.describe("The rows that the guesses rest on"),
  columns: z.array(columnSchema),
});

const foundTableSchema = z.object({
  file: z.string(),
  member: z.string().optional(),
  sheet: z.string().optional(),
  role: z.enum(["items", "reviews", "segments", "unused"]),
  columns: z.array(z.string()),
});

const guessSchema = z.object({
  path: z.array(z.string()).describe('The key in the definition, such as ["features", "price"]'),
  reason: z.string(),
});

export const draftSchema = z.object({
  yaml: z.string().describe("The market file, with a comment on each guess"),
  definition: marketDefinitionSchema,
  guesses: z.array(guessSchema),
  notes: z.array(z.string()).describe("What the user should know or do before uploading"),
  tables: z.array(foundTableSchema).describe("Every table in the files"),
  items: tableSchema.describe("The catalogue's columns or, without one, those of the reviews that are an item's own"),
  reviews: tableSchema.optional().describe("The columns of the layout that has the most reviews"),
});

export type Draft = z.infer<typeof draftSchema>;
export type DraftColumn = z.infer<typeof columnSchema>;
export type DraftTable = z.infer<typeof tableSchema>;
export type Guess = z.infer<typeof guessSchema>;
export type ColumnKind = DraftColumn["kind"];
export type FoundTable = z.infer<typeof foundTableSchema>;
