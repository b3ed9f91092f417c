import {
  DeleteObjectsCommand,
  GetObjectCommand,
  type GetObjectCommandOutput,
  ListMultipartUploadsCommand,
  ListObjectsV2Command,
  NoSuchKey,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { BlobChangedError, type BlobInfo, type BlobStore } from "../platform.ts";
import { clientConfig } from "./client-config.ts";

const KEYS_PER_DELETE = 1000;

export function s3Client(): S3Client {
  // Otherwise a presigned address carries the checksum of an empty body. Snapshots have checksums of their own.
  return new S3Client({
    ...clientConfig,
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
  });
}

export function s3Store(client: S3Client, Bucket: string): BlobStore {
  async function getVersion(Key: string, IfMatch: string, start: number): Promise<GetObjectCommandOutput> {
    try {
      const Range = start > 0 ? `bytes=${start}-` : undefined;
      return await client.send(new GetObjectCommand({ Bucket, Key, IfMatch, Range }));
    } catch (cause) {
      const status = cause instanceof S3ServiceException && cause.$metadata.httpStatusCode;
      throw status === 404 || status === 412 ? new BlobChangedError(`${Key} has changed.`, { cause }) : cause;
    }
  }

  return {
    async get(Key) {
      try {
        const { Body, ContentLength = 0 } = await client.send(new GetObjectCommand({ Bucket, Key }));
        // Filling one buffer halves the peak memory of loading an index.
        const bytes = new Uint8Array(ContentLength);
        let filled = 0;
        for await (const chunk of Body as AsyncIterable<Uint8Array>) {
          bytes.set(chunk, filled);
          filled += chunk.length;
        }
        return bytes;
      } catch (error) {
        if (error instanceof NoSuchKey) return undefined;
        throw error;
      }
    },

    async *stream(Key, version) {
      // S3 hangs up on a reader that stops to think, and the SDK repeats no request whose reply has begun.
      for (let received = 0; ; ) {
        const start = received;
        const { Body, ContentLength = 0 } = await getVersion(Key, version, start);
        try {
          for await (const chunk of Body as AsyncIterable<Uint8Array>) {
            received += chunk.length;
            yield chunk;
          }
          return;
        } catch (error) {
          if (received === start + ContentLength) return;
          if (received === start) throw error;
        }
      }
    },

    async put(Key, Body) {
      await client.send(new PutObjectCommand({ Bucket, Key, Body }));
    },

    async list(Prefix) {
      const blobs: BlobInfo[] = [];
      let ContinuationToken: string | undefined;
      do {
        const page = await client.send(new ListObjectsV2Command({ Bucket, Prefix, ContinuationToken }));
        for (const { Key = "", Size = 0, ETag = "", LastModified } of page.Contents ?? []) {
          blobs.push({ key: Key, size: Size, version: ETag, modifiedAt: Number(LastModified) });
        }
        ContinuationToken = page.NextContinuationToken;
      } while (ContinuationToken);
      return blobs;
    },

    async arriving(Prefix) {
      const uploads: { key: string; startedAt: number }[] = [];
      let markers: { KeyMarker?: string; UploadIdMarker?: string } | undefined = {};
      while (markers) {
        const command: ListMultipartUploadsCommand = new ListMultipartUploadsCommand({ Bucket, Prefix, ...markers });
        const page = await client.send(command);
        for (const { Key = "", Initiated } of page.Uploads ?? [])
          uploads.push({ key: Key, startedAt: Number(Initiated) });
        markers = page.IsTruncated
          ? { KeyMarker: page.NextKeyMarker, UploadIdMarker: page.NextUploadIdMarker }
          : undefined;
      }
      return uploads;
    },

    async remove(keys) {
      for (let start = 0; start < keys.length; start += KEYS_PER_DELETE) {
        const Objects = keys.slice(start, start + KEYS_PER_DELETE).map((Key) => ({ Key }));
        const { Errors } = await client.send(new DeleteObjectsCommand({ Bucket, Delete: { Objects, Quiet: true } }));
        // S3 answers 200 even when single keys fail.
        if (Errors?.length) throw new Error(`S3 kept ${Errors[0].Key}: ${Errors[0].Code}`);
      }
    },
  };
}
