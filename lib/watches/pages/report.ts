import { z } from "zod";
import { MAX_KNOWN_MARKS } from "./limits.ts";
import { SET_ASIDE_REASONS, type SetAsideReason } from "./set-aside-reasons.ts";

export const siteStateSchema = z.enum(["ok", "partial", "unreachable", "blocked"]);

const pageName = z.object({ url: z.string(), title: z.string() });

/** One passage, before and after, word by word. Long unchanged stretches are cut to their ends. */
const wordDiffSchema = z.array(z.object({ kind: z.enum(["same", "added", "removed"]), text: z.string() }));

/** In order of importance. */
export const EDIT_SUBJECTS = ["figures", "text", "menus"] as const;

const edit = {
  about: z
    .enum(EDIT_SUBJECTS)
    .optional()
    .describe(
      "What its weightiest edit touches: a price or a number in the content, other content, or menus and footers.",
    ),
  note: z.string().optional().describe("Why further edits of this text will not be reported."),
  added: z.array(z.string()).describe("Whole blocks of text that are new, or as they read now."),
  removed: z.array(z.string()).describe("Whole blocks of text that are gone, or as they read before."),
  diffs: z.array(wordDiffSchema).describe("The same edits, word by word."),
};

const offerName = { url: z.string(), sku: z.string().optional(), name: z.string().optional() };

const priceUnit = {
  currency: z.string().optional(),
  period: z.string().optional().describe("What the price buys, such as a month or a night."),
};

export const ourPriceSchema = z
  .object({ id: z.string().optional(), ...offerName, price: z.number() })
  .optional()
  .describe("The same product in our own shop, in the same currency and for the same period.");

const was = z.number().optional().describe("The struck-out price beside it.");
const listedOffer = z.object({ ...offerName, price: z.number().optional(), ...priceUnit, was, ours: ourPriceSchema });

const priceChange = z.object({
  ...offerName,
  from: z.number(),
  to: z.number(),
  ...priceUnit,
  fromUnit: z.object(priceUnit).optional().describe("Only if `from` was in another currency, or for another period."),
  was,
  ours: ourPriceSchema,
});

const setAsideSchema = z.object({
  reason: z.enum(Object.keys(SET_ASIDE_REASONS) as SetAsideReason[]),
  why: z.string().describe("The reason in words."),
  count: z.number().describe("The distinct edits. One that repeats on many pages counts once."),
  edits: z.array(pageName.extend({ diff: wordDiffSchema })).describe("The first of them."),
});

const unseenSchema = z.object({
  url: z.string(),
  reason: z.string(),
  expected: z
    .boolean()
    .optional()
    .describe("It was never watched, and is closed to robots or not of a kind that is read."),
  since: z.string().optional().describe("When the first run missed it, unless it is expected."),
  hasLasted: z
    .boolean()
    .optional()
    .describe("It has now been missed for long enough to alert. This is said in one run only."),
});

export const changesSchema = z.object({
  added: z.array(pageName),
  removed: z.array(pageName),
  moved: z.array(z.object({ from: z.string(), to: z.string(), title: z.string() })),
  changed: z.array(pageName.extend(edit)),
  siteWide: z.array(z.object({ ...edit, pages: z.number(), examples: z.array(z.string()) })),
  undercuts: z.array(listedOffer).describe("Offers that have just become cheaper than ours, the widest gap first."),
  prices: z.array(priceChange).describe("The largest moves first."),
  newOffers: z.array(listedOffer),
  withdrawnOffers: z.array(listedOffer),
  disagreements: z
    .array(z.object({ ...offerName, price: z.number(), markedPrice: z.number(), ...priceUnit }))
    .optional()
    .describe("Offers whose markup has begun to state another price than the one that visitors see."),
  availability: z.array(z.object({ ...offerName, from: z.string(), to: z.string() })),
  needsBrowser: z.array(z.string()).describe("Pages that get their text from scripts, and were not rendered."),
  unseen: z.array(unseenSchema).describe("Pages that could not be seen, in whole or in part, and why."),
  setAside: z.array(setAsideSchema).describe("Edits that were taken for noise, by reason."),
  pictures: z
    .array(pageName.extend({ before: z.string(), after: z.string() }))
    .describe("The ids of two pictures of each rendered page that changed."),
});

const score = z.number().describe("From 0, we say it as much as they do, to 1, we never say it.");
const isNew = z.boolean().optional().describe("True if it was not unexpected in the run before.");

const termSchema = z.object({ term: z.string(), score, new: isNew });
const conceptSchema = z.object({
  terms: z.array(z.string()),
  score,
  example: z.string().describe("One of their sentences that holds the concept."),
});
const similarPageSchema = pageName.extend({ similarity: z.number() });

const unexpectedPageSchema = pageName.extend({
  score,
  conceptScore: score,
  closest: similarPageSchema.nullable().describe("Null if we have no such page; our whole site then stands in."),
  terms: z.array(termSchema),
  concepts: z.array(conceptSchema),
  new: isNew,
});

export const unexpectedSchema = z.object({
  terms: z.array(termSchema.extend({ pages: z.number(), examples: z.array(z.string()) })),
  pages: z.array(unexpectedPageSchema),
  links: z.array(z.object({ site: z.string(), urls: z.array(z.string()), pages: z.number(), new: isNew })),
});

/** One of their pages against one of ours. */
export const pageComparisonSchema = z.object({
  ours: pageName,
  theirs: pageName,
  similarity: z.number(),
  terms: z.array(termSchema),
  concepts: z.array(conceptSchema),
  links: unexpectedSchema.shape.links,
});

const marks = z.array(z.string().trim().min(1).max(2_048)).max(MAX_KNOWN_MARKS).default([]);

/** What the user knows already, which is never reported again. */
export const knownSchema = z.strictObject({
  terms: marks,
  concepts: marks.describe('The terms of each concept, with spaces between: "glacier walk".'),
  pages: marks,
  links: marks.describe("Addresses, or whole sites by name."),
});

export type SiteState = z.infer<typeof siteStateSchema>;
export type EditSubject = (typeof EDIT_SUBJECTS)[number];
export type WordDiff = z.infer<typeof wordDiffSchema>;
export type Changes = z.infer<typeof changesSchema>;
export type Term = z.infer<typeof termSchema>;
export type Concept = z.infer<typeof conceptSchema>;
export type Unexpected = z.infer<typeof unexpectedSchema>;
export type PageComparison = z.infer<typeof pageComparisonSchema>;
export type Known = z.infer<typeof knownSchema>;

export const noChanges = (): Changes => ({
  added: [],
  removed: [],
  moved: [],
  changed: [],
  siteWide: [],
  undercuts: [],
  prices: [],
  newOffers: [],
  withdrawnOffers: [],
  availability: [],
  needsBrowser: [],
  unseen: [],
  setAside: [],
  pictures: [],
});
