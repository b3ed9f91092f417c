import * as z from "zod";
import { CompsetError, InputError } from "../core/errors.ts";

export const failureSchema = z
  .object({
    code: z.string(),
    message: z.string().describe("The whole message, with the file, row and column where they are known"),
    file: z.string().optional(),
    row: z.number().optional(),
    column: z.string().optional(),
  })
  .meta({ id: "Failure" });

export type Failure = z.infer<typeof failureSchema>;

const MAX_MESSAGE_LENGTH = 4000;

/** What users are told of work that failed in the background. */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof CompsetError)) {
    return { code: "internal", message: "It failed several times over, through no fault of the input. See the log." };
  }
  const place = error instanceof InputError ? error.place : {};
  return { code: error.code, message: error.message.slice(0, MAX_MESSAGE_LENGTH), ...place };
}

/** Added to a partition or a key, it gives what to take for a record that is damaged or too new. Otherwise one throws. */
export interface IfUnreadable<Value> {
  ifUnreadable?(id: string, error: CompsetError): Value;
}
