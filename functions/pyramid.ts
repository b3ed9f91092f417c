import { onBuild } from "../lib/markets/service/publish.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";

export const handler = lambda(awsPlatform).handler(consume("builds", onBuild));
