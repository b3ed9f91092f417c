import { GetObjectCommand, PutObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { LINK_SECONDS, type Links } from "../platform.ts";

export function s3Links(client: S3Client, buckets: { uploads: string; data: string }): Links {
  return {
    upload: (Key, ContentLength) =>
      getSignedUrl(client, new PutObjectCommand({ Bucket: buckets.uploads, Key, ContentLength }), {
        expiresIn: LINK_SECONDS,
      }),
    download: (Key, { name, type }) =>
      getSignedUrl(
        client,
        new GetObjectCommand({
          Bucket: buckets.data,
          Key,
          ResponseContentType: type,
          ResponseContentDisposition: `attachment; filename="${encodeURIComponent(name)}"`,
        }),
        { expiresIn: LINK_SECONDS },
      ),
  };
}
