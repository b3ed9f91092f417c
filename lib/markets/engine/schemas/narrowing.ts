import * as z from "zod";
import { MAX_SCOPE_RULES } from "../../limits.ts";
import { conditionSchema } from "../../market-file/definition.ts";

const texts = z.array(z.string().min(1).max(2000)).max(MAX_SCOPE_RULES);

/** Who counts as a rival, and whose custom counts, for one question or one watch. */
export const narrowingSchema = z.strictObject({
  scope: z.enum(["on", "off"]).default("on").describe("Whether the market file's scope applies"),
  same: texts.optional().describe("Narrows the scope: features or columns in which a rival equals the item"),
  different: texts.optional().describe("Narrows the scope: those in which it differs"),
  within: texts.optional().describe("Narrows the scope: `price=20%`"),
  km: z.coerce.number().positive().optional().describe("Narrows the scope: the greatest distance"),
  where: z.array(conditionSchema).max(MAX_SCOPE_RULES).optional().describe("Narrows the scope: `reviews>=10`"),
  needs: texts.optional().describe("Count only customers who need all of these: `parking`, `amenities=pool`"),
});

export type Narrowing = Partial<z.output<typeof narrowingSchema>>;
