import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { onRun } from "../lib/watches/service/runs/on-run.ts";

export const handler = lambda(awsPlatform).handler(consume("runs", onRun));
