import * as z from "zod";
import { nameSchema } from "../platform/ids.ts";

export const marketParams = z.object({ market: nameSchema.describe("The market's name") });

export const problemSchema = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
    code: z.string().describe("A stable name for the kind of fault"),
    requestId: z.string(),
    fields: z
      .array(z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string() }))
      .optional()
      .describe("For a request of the wrong shape: each member at fault, for a form to name in its own words"),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document" });

export type Problem = z.infer<typeof problemSchema>;
