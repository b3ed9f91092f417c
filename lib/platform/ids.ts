import * as z from "zod";
import type { ReadingPlatform } from "./platform.ts";

/** An id that sorts by time: 20261231T053302-9f0c41d27a6b. */
export function newId({ clock, random }: Pick<ReadingPlatform, "clock" | "random">): string {
  const time = new Date(clock.now()).toISOString().replace(/[-:]|\.\d+Z/g, "");
  return `${time}-${random.hex(6)}`;
}

export const idSchema = z.string().regex(/^\d{8}T\d{6}-[0-9a-f]{12}$/, "is not an id that Compset gave out");

/** The name of a market or a watch. It becomes part of storage keys, hence the narrow alphabet. */
export const nameSchema = z
  .string()
  .regex(/^[a-z0-9-]{1,63}$/, "must be 1 to 63 lower-case letters, digits and hyphens");
