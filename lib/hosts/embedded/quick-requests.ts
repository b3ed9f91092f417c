import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { marketKey } from "../../markets/service/market-record.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import { readRecent } from "../../platform/recent.ts";

/*
 * Which requests the main process answers itself. Handing one to a worker costs as much as a top-10 does, and starting
 * a worker nearly as much as a whole command. But only a worker can be cut off, and leaves the others answering.
 */

const QUESTION = "GET /v1/markets/{market}/";
/** About one item, or one page of a list. Any other question may take many searches. */
const SINGLE_QUESTION = /\/(definition|features|items?|segments|not-rivals|competitors|versus)$/;
const READS_RECORDS_ALONE = /^GET \/v1\/(me|(jobs|markets|watches)(\/\{\w+\}(\/runs(\/\{run\})?)?)?)$/;
/** An index that opens, and is searched from end to end, in milliseconds. */
const SMALL_INDEX_BYTES = 8 * 2 ** 20;
const SHORT_LIST = 100;

/** A command's own service starts a worker for these alone. */
export function takesManySearches({ routeKey, rawQueryString }: APIGatewayProxyEventV2): boolean {
  if (!routeKey.startsWith(QUESTION)) return false;
  return !SINGLE_QUESTION.test(routeKey) || new URLSearchParams(rawQueryString).has("algorithm");
}

/** A service that stays hands all but these to its workers. */
export async function isSurelyQuick(event: APIGatewayProxyEventV2, platform: ReadingPlatform): Promise<boolean> {
  const { routeKey, pathParameters, rawQueryString } = event;
  if (!routeKey.startsWith(QUESTION) || takesManySearches(event)) return READS_RECORDS_ALONE.test(routeKey);
  if (Number(new URLSearchParams(rawQueryString).get("k")) > SHORT_LIST) return false;
  // If the record cannot be read, the function says so.
  const record = await readRecent(platform, marketKey(pathParameters?.market ?? "")).catch(() => undefined);
  return (record?.served?.bytes ?? 0) <= SMALL_INDEX_BYTES;
}
