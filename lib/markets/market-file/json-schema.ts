import * as z from "zod";
import { marketDefinitionSchema } from "./definition.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What docs/market.schema.json publishes. Draft 7 is the one that editors support best. */
export const marketJsonSchema = (): JsonSchema =>
  z.toJSONSchema(marketDefinitionSchema, { target: "draft-7", io: "input" });
