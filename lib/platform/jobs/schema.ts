import * as z from "zod";
import { failureSchema } from "../failure.ts";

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
      .describe("Downloads, in order. Each address needs no token and lasts an hour"),
  })
  .meta({ id: "Job" });

export type Job<Result = unknown> = Omit<z.infer<typeof jobSchema>, "result"> & { result?: Result };
