import type { ReadingPlatform } from "../../platform/platform.ts";
import type { Route } from "../route.ts";

/** Served by the top-k function. */
export const answerRoutes: Route<ReadingPlatform>[] = [];

/** Those that write or start a job, served by the markets function. */
export const answerWritingRoutes: Route[] = [];
