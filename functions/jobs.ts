import { answerJobs } from "../lib/api/answers/jobs.ts";
import { briefJob } from "../lib/api/insights/brief-job.ts";
import { draftJob } from "../lib/markets/service/draft-job.ts";
import { fetchJob } from "../lib/markets/service/sources/fetch-job.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { jobRunner } from "../lib/platform/jobs/run-job.ts";
import { watchJobs } from "../lib/watches/service/jobs.ts";

export const handler = lambda(awsPlatform).handler(
  consume("jobs", jobRunner([draftJob, fetchJob, briefJob, ...answerJobs, ...watchJobs])),
);
