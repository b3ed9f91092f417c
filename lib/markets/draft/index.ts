export { type DraftInput, draftMarket } from "./draft.ts";
export { marketNameFor } from "./headings.ts";
export { type Draft, draftSchema } from "./schema.ts";
