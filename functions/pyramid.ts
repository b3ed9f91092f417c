import { lookAgain } from "../lib/markets/service/build-step.ts";
import type { BuildId } from "../lib/markets/service/layout.ts";
import { onBuild } from "../lib/markets/service/publish.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { consume } from "../lib/platform/consumer.ts";
import { lambda } from "../lib/platform/invocation.ts";

export const handler = lambda(awsPlatform).handler(
  consume<BuildId>("builds", async (build, platform, delivery) => {
    await onBuild(build, platform, delivery);
    // Added reviews may be waiting for their turn.
    await lookAgain(platform, build.market);
  }),
);
