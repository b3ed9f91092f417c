import * as z from "zod";
import { type Failure, failureSchema } from "../failure.ts";

/** A failure and not a state of its own, so that whoever polls for `done` or `failed` stops. */
export const CANCELLED: Failure = { code: "cancelled", message: "The job was cancelled." };

export const jobSchema = z
  .object({
    id: z.string().describe("Poll GET /v1/jobs/{id} until the state is `done` or `failed`"),
    kind: z.string(),
    state: z.enum(["queued", "running", "done", "failed"]),
    progress: z.number().describe("From 0 to 1"),
    createdAt: z.string(),
    error: failureSchema.optional(),
    result: z.unknown().optional().describe("What the route that started the job describes"),
    files: z
      .array(z.object({ name: z.string(), size: z.number(), url: z.string() }))
      .optional()
      .describe("Downloads, in order. Each URL needs no token and lasts an hour"),
  })
  .meta({ id: "Job" });

export type Job<Result = unknown> = Omit<z.infer<typeof jobSchema>, "result"> & { result?: Result };
