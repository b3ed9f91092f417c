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
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document" });

export type Problem = z.infer<typeof problemSchema>;
