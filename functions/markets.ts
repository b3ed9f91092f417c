import { httpFunction } from "../lib/api/http-function.ts";
import { marketsFunctionRoutes } from "../lib/api/routes.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";

export const handler = httpFunction(awsPlatform, marketsFunctionRoutes);
