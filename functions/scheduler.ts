import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { schedule } from "../lib/watches/service/runs/scheduler.ts";

export const handler = lambda(awsPlatform).handler((_event, { platform }) => schedule(platform));
