import type { S3Event } from "aws-lambda";
import type { Consumer } from "../../platform/consumer.ts";
import { nameSchema } from "../../platform/ids.ts";
import type { CheckMessage } from "./build-step.ts";
import { advanceMarket } from "./ingest.ts";
import { removeUnusedUploads } from "./unused-data.ts";

/** S3's test event has no records. */
type UploadsMessage = Partial<S3Event> | CheckMessage;

/** An event only says where to look. What happens follows from the files, so order and repeats do not matter. */
export const onUploadEvent: Consumer<UploadsMessage> = async (message, platform, delivery) => {
  if ("market" in message) return advanceMarket(platform, message, delivery);
  for (const { s3 } of message.Records ?? []) {
    const [area, market, ...rest] = decodeURIComponent(s3.object.key.replaceAll("+", " ")).split("/");
    if (rest.length === 0 || !nameSchema.safeParse(market).success) {
      platform.log.write("warn", "A file lies outside any market's folder", { key: s3.object.key });
      continue;
    }
    await advanceMarket(platform, { market }, delivery);
    if (area === "uploads") await removeUnusedUploads(platform, market);
  }
};
