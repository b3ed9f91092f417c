import * as z from "zod";

function isKnown(label: string): boolean {
  try {
    return new TextDecoder(label).encoding !== "";
  } catch {
    return false;
  }
}

export const encodingSchema = z
  .string()
  .max(40)
  .refine(isKnown, "name an encoding, such as windows-1252")
  .optional()
  .describe("How text that is not UTF-8 is encoded, such as `windows-1252`.");
