import { answerJobs } from "../lib/api/answers/jobs.ts";
import { jobRunner } from "../lib/jobs/run-job.ts";
import { draftJob } from "../lib/pipeline/draft-job.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { watchJobs } from "../lib/watches/jobs.ts";

export const handler = lambda(awsPlatform).handler(consume("jobs", jobRunner([draftJob, ...answerJobs, ...watchJobs])));
