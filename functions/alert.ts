import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { onAlert } from "../lib/watches/service/sending/on-alert.ts";

export const handler = lambda(awsPlatform).handler(consume("alerts", onAlert));
