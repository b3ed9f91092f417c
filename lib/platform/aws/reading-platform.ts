import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { dynamoRecords } from "../dynamo-records.ts";
import { type ReadingPlatform, systemClock, systemRandom } from "../platform.ts";
import { readSettings } from "../settings.ts";
import { clientConfig, environment } from "./client-config.ts";
import { powertoolsLog } from "./powertools-log.ts";
import { s3Client, s3Store } from "./s3-store.ts";
import { secretTokens } from "./secrets.ts";

export function awsReadingPlatform(): ReadingPlatform {
  return {
    records: dynamoRecords(new DynamoDBClient(clientConfig), environment.COMPSET_TABLE),
    data: s3Store(s3Client(), environment.COMPSET_DATA_BUCKET),
    tokens: secretTokens(JSON.parse(environment.COMPSET_TOKEN_SECRETS)),
    settings: readSettings(environment),
    clock: systemClock,
    random: systemRandom,
    log: powertoolsLog(),
  };
}
