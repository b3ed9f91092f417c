import { rm } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { CreateBucketCommand, CreateMultipartUploadCommand, S3Client } from "@aws-sdk/client-s3";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { lambdaCall } from "../../../lib/platform/aws/lambda-call.ts";
import { s3Store } from "../../../lib/platform/aws/s3-store.ts";
import { snsEmail } from "../../../lib/platform/aws/sns-email.ts";
import { sqsQueues } from "../../../lib/platform/aws/sqs-queues.ts";
import { BlobChangedError, removeFolder } from "../../../lib/platform/platform.ts";
import { temporaryFolder } from "../../support/service.ts";
import { startMoto } from "./servers.ts";
import { listen, OWNER, ownerOf, REGION } from "./tools.ts";

describe("the S3 store", () => {
  let folder: string;
  let moto: Awaited<ReturnType<typeof startMoto>>;
  let client: S3Client;
  beforeAll(async () => {
    folder = await temporaryFolder();
    moto = await startMoto(folder);
    client = new S3Client(ownerOf(moto.url));
    await client.send(new CreateBucketCommand({ Bucket: "files" }));
  });
  afterAll(() => moto.close().then(() => rm(folder, { recursive: true })));

  it("tells a missing file from a changed one", async () => {
    const store = s3Store(client, "files");
    expect(await store.get("a/missing")).toBeUndefined();
    await store.put("a/file", Buffer.from("one"));
    const [{ key, version }] = await store.list("a/");
    expect(await text(store.stream(key, version))).toBe("one");
    await store.put(key, Buffer.from("two"));
    await expect(text(store.stream(key, version))).rejects.toThrow(BlobChangedError);
    await removeFolder(store, "a/");
    await expect(text(store.stream(key, version))).rejects.toThrow(BlobChangedError);
  });

  // MinIO lists unfinished transfers by whole key alone.
  it("sees a large file that is still arriving", async () => {
    for (const Key of ["b/large", "c/other"])
      await client.send(new CreateMultipartUploadCommand({ Bucket: "files", Key }));
    expect(await s3Store(client, "files").arriving("b/")).toMatchObject([{ key: "b/large" }]);
  });
});

/** Answers as AWS does where MinIO and moto cannot be made to. It becomes the endpoint of every new client. */
async function mockService(answer: (asked: { url: URL; headers; body: string }, response) => string | undefined) {
  const server = await listen(async (request, response) => {
    const asked = { url: new URL(request.url, server.url), headers: request.headers, body: await text(request) };
    const reply = answer(asked, response);
    if (reply !== undefined) response.end(reply);
  });
  vi.stubEnv("AWS_ENDPOINT_URL", server.url);
  vi.stubEnv("AWS_REGION", REGION);
  vi.stubEnv("AWS_PROFILE", undefined);
  vi.stubEnv("AWS_ACCESS_KEY_ID", OWNER.accessKeyId);
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", OWNER.secretAccessKey);
  onTestFinished(() => vi.unstubAllEnvs() && server.close());
  return { ...server, store: s3Store(new S3Client(ownerOf(server.url)), "files") };
}

describe("replies that only AWS gives", () => {
  it("carries a stream on, in the same version, from where S3 hung up", async () => {
    const content = "0123456789";
    const versions = [];
    const { store } = await mockService(({ headers }, response) => {
      versions.push(headers["if-match"]);
      const rest = content.slice(Number(/\d+/.exec(headers.range)?.[0] ?? 0));
      response.writeHead(headers.range ? 206 : 200, { "content-length": rest.length }).write(rest.slice(0, 4));
      setTimeout(() => response.destroy(), 200);
    });
    expect(await text(store.stream("file", '"v1"'))).toBe(content);
    expect(new Set(versions)).toEqual(new Set(['"v1"']));
  });

  it.each([
    ["Sandbox.Timedout", null],
    ["Runtime.OutOfMemory", null],
    ["TypeError", { failure: expect.stringContaining("TypeError") }],
  ])("blames time or memory for %s only if Lambda does", async (errorType, reply) => {
    await mockService((_, response) => {
      response.writeHead(200, { "x-amz-function-error": "Unhandled" }).end(JSON.stringify({ errorType }));
    });
    expect(await lambdaCall("render")({})).toEqual(reply);
  });

  it("follows S3's pages", async () => {
    const page = (entry: string, key: string, next = "") =>
      `<Result><${entry}><Key>${key}</Key></${entry}><IsTruncated>${next !== ""}</IsTruncated>${next}</Result>`;
    const { store } = await mockService(({ url: { searchParams: query } }) => {
      if (query.get("continuation-token") === "more") return page("Contents", "two");
      if (query.has("list-type")) return page("Contents", "one", "<NextContinuationToken>more</NextContinuationToken>");
      if (query.get("key-marker") === "one" && query.get("upload-id-marker") === "id") return page("Upload", "two");
      return page("Upload", "one", "<NextKeyMarker>one</NextKeyMarker><NextUploadIdMarker>id</NextUploadIdMarker>");
    });
    expect(await store.list("a/")).toMatchObject([{ key: "one" }, { key: "two" }]);
    expect(await store.arriving("a/")).toMatchObject([{ key: "one" }, { key: "two" }]);
  });

  it("deletes 1,000 keys at a time, and notices one that S3 kept", async () => {
    const sizes = [];
    const { store } = await mockService(({ body }) => {
      sizes.push(body.split("<Key>").length - 1);
      const kept = body.includes("<Key>1000<") ? "<Error><Key>1000</Key><Code>InternalError</Code></Error>" : "";
      return `<DeleteResult>${kept}</DeleteResult>`;
    });
    await expect(store.remove(Array.from({ length: 1001 }, (_, at) => String(at)))).rejects.toThrow("kept 1000");
    expect(sizes).toEqual([1000, 1]);
  });

  it("sends ten messages at a time, and notices one that SQS refused", async () => {
    const sizes = [];
    const { url } = await mockService(({ body }) => {
      sizes.push(JSON.parse(body).Entries.length);
      return JSON.stringify({ Successful: [], Failed: sizes.length === 2 ? [{ Id: "0", Code: "InternalError" }] : [] });
    });
    await expect(sqsQueues({ parts: `${url}/1/parts` }).send("parts", Array(11).fill({}))).rejects.toThrow("refused");
    expect(sizes).toEqual([10, 1]);
  });

  it("asks an address for consent only if it has no subscription, confirmed or pending, on any page", async () => {
    const member = (address: string, arn: string) =>
      `<member><Endpoint>${address}</Endpoint><SubscriptionArn>${arn}</SubscriptionArn></member>`;
    const invited = [];
    await mockService(({ body }) => {
      const { Action, Endpoint, NextToken } = Object.fromEntries(new URLSearchParams(body));
      if (Action === "Subscribe") invited.push(Endpoint);
      const result = NextToken
        ? `<Subscriptions>${member("yes", "arn:aws:sns:1")}${member("asked", "PendingConfirmation")}</Subscriptions>`
        : `<Subscriptions>${member("yes", "Deleted")}${member("left", "Deleted")}</Subscriptions><NextToken>2</NextToken>`;
      return `<${Action}Response><${Action}Result>${result}</${Action}Result></${Action}Response>`;
    });
    const email = snsEmail("arn:aws:sns:topic-", "alias/aws/sns");
    const statuses = [];
    for (const address of ["yes", "asked", "left", "new"])
      statuses.push(
        await email.invite(address).then(
          () => "confirmed",
          ({ mayPass }) => mayPass && "unconfirmed",
        ),
      );
    expect(statuses).toEqual(["confirmed", "unconfirmed", "unconfirmed", "unconfirmed"]);
    expect(invited).toEqual(["left", "new"]);
    for (const address of ["yes", "asked"]) await email.invite(address, true).catch(() => {});
    expect(invited).toEqual(["left", "new", "asked"]);
  });
});
