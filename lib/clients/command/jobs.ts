import type { Command } from "commander";
import { percent } from "../../core/wording.ts";
import { CANCELLED, type Job } from "../../platform/jobs/schema.ts";
import type { Client } from "../api-client/client.ts";
import { type ServiceOptions, serviceCommand } from "./options.ts";
import { withService } from "./service.ts";
import { printResult, table, withProgress } from "./terminal.ts";

/** Waits for a job under a progress bar. Ctrl-C cancels it, or the service would go on with it unasked. */
export async function finishJob<Result>(
  client: Client,
  job: Job,
  label: string,
): Promise<Job<Result> & { result: Result }> {
  // The wait reports how it ends, and a second Ctrl-C ends the command regardless.
  const cancel = (): unknown => client.call("POST /v1/jobs/{job}/cancel", { job: job.id }).catch(() => {});
  process.once("SIGINT", cancel);
  try {
    return await withProgress((bar) => client.finish<Result>(job, (done) => bar.show(label, done)));
  } finally {
    process.off("SIGINT", cancel);
  }
}

function stateOf({ state, progress, error }: Job): string {
  if (error?.code === CANCELLED.code) return "cancelled";
  return state === "running" ? `running, ${percent(progress)}` : state;
}

function renderJobs({ jobs }: { jobs: Job[] }): string {
  if (jobs.length === 0) return "No jobs in the last day.";
  return table(jobs, [
    { title: "Job", cell: ({ id }) => id },
    { title: "Kind", cell: ({ kind }) => kind },
    { title: "State", cell: stateOf },
  ]);
}

export function addJobsCommand(program: Command): void {
  const command = program.command("jobs").description("list and cancel exports, drafts and comparisons");

  serviceCommand(command, "list", "list the jobs of the last day", { isDefault: true }).action(
    (options: ServiceOptions) =>
      withService(options, async (client) => {
        const jobs = (await client.pages("GET /v1/jobs", {})).flatMap((page) => page.jobs);
        printResult(options, { jobs }, renderJobs);
      }),
  );

  serviceCommand(command, "cancel <job>", "cancel a job, by its id").action((job: string, options: ServiceOptions) =>
    withService(options, async (client) => {
      const reply = await client.call("POST /v1/jobs/{job}/cancel", { job });
      printResult(options, reply, ({ error }) =>
        error?.code === CANCELLED.code ? `Cancelled ${job}.` : `${job} had ended already.`,
      );
    }),
  );
}
