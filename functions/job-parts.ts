import { answerJobs } from "../lib/api/answers/jobs.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { partRunner } from "../lib/platform/jobs/run-job.ts";

export const handler = lambda(awsPlatform).handler(consume("job-parts", partRunner(answerJobs)));
