import { awsBarePlatform } from "../lib/platform/aws/bare-platform.ts";
import { lambda } from "../lib/platform/invocation.ts";
import type { BarePlatform } from "../lib/platform/platform.ts";
import type { RenderEvent } from "../lib/watches/crawler/renderer.ts";
import { PageRenderer } from "../lib/watches/rendering/page-renderer.ts";

const renderer = new PageRenderer();

export const handler = lambda<RenderEvent, unknown, BarePlatform>(awsBarePlatform).handler((event, { platform }) =>
  renderer.handle(event, platform),
);
