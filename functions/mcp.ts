import { answerMcp } from "../lib/api/assistant/http.ts";
import { gatewayFunction } from "../lib/api/http-function.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";

export const handler = gatewayFunction(awsPlatform, answerMcp);
