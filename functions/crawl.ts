import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { onCrawl } from "../lib/watches/service/runs/on-crawl.ts";

export const handler = lambda(awsPlatform).handler(consume("crawls", onCrawl));
