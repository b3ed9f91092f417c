import { answerRoutes } from "../lib/api/answers/routes.ts";
import { httpFunction } from "../lib/api/http-function.ts";
import { insightRoutes } from "../lib/api/insights/routes.ts";
import { awsReadingPlatform } from "../lib/platform/aws/reading-platform.ts";

export const handler = httpFunction(awsReadingPlatform, [...answerRoutes, ...insightRoutes]);
