import { httpFunction } from "../lib/api/http-function.ts";
import { briefRoutes } from "../lib/api/insights/brief-routes.ts";
import { watchRoutes } from "../lib/api/watches/routes.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";

export const handler = httpFunction(awsPlatform, [...watchRoutes, ...briefRoutes]);
