import { keepHouse } from "../lib/markets/service/housekeeping.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { lambda } from "../lib/platform/invocation.ts";

export const handler = lambda(awsPlatform).handler((_event, { platform }) => keepHouse(platform));
