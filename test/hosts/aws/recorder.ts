import { type IncomingMessage, request as send } from "node:http";
import { buffer } from "node:stream/consumers";
import { S3Client } from "@aws-sdk/client-s3";
import type { Permission } from "./policy.ts";
import { ACCOUNT, listen, type OWNER, ownerOf, REGION } from "./tools.ts";

export interface Call extends Permission {
  /** The function whose credentials signed it, which for a presigned address is not who sent it. */
  caller: string;
}

const arn = (service: string, name: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${name}`;

function s3Permissions(method: string, { pathname, searchParams }: URL, body: string): Permission[] {
  const [, name, ...path] = decodeURIComponent(pathname).split("/");
  const bucket = `arn:aws:s3:::${name}`;
  const object = `${bucket}/${path.join("/")}`;
  if (method === "POST" && searchParams.has("delete")) {
    const keys = [...body.matchAll(/<Key>(.*?)<\/Key>/g)];
    return keys.map(([, key]) => ({ action: "s3:DeleteObject", resource: `${bucket}/${key}` }));
  }
  if (method === "GET" && searchParams.has("uploads")) {
    return [{ action: "s3:ListBucketMultipartUploads", resource: bucket }];
  }
  if (method === "GET" && searchParams.has("list-type")) {
    return [{ action: "s3:ListBucket", resource: bucket, context: { "s3:prefix": searchParams.get("prefix") ?? "" } }];
  }
  const operation = `s3:${searchParams.get("x-id") ?? `${method} ${pathname}`}`;
  // Any read may meet a missing key, and S3 admits to that only to one who may list the bucket.
  const toSee404 = operation === "s3:GetObject" ? [{ action: "s3:ListBucket", resource: bucket }] : [];
  return [{ action: operation, resource: object }, ...toSee404];
}

function permissionsOf(service: string, request: IncomingMessage, url: URL, body: Buffer): Permission[] {
  if (service === "s3") return s3Permissions(request.method, url, request.method === "POST" ? String(body) : "");
  if (service === "lambda") return [{ action: "lambda:InvokeFunction", resource: url.pathname.split("/")[3] }];
  if (service === "sns") {
    const form = new URLSearchParams(String(body));
    const resource = form.get("TopicArn") ?? arn("sns", form.get("Name") ?? "*");
    return [{ action: `sns:${form.get("Action")}`, resource }];
  }
  const action = `${service}:${String(request.headers["x-amz-target"]).split(".")[1]}`;
  const input = JSON.parse(String(body));
  if (service === "sqs") {
    return [{ action: action.replace(/Batch$/, ""), resource: arn("sqs", input.QueueUrl.split("/").at(-1)) }];
  }
  if (service !== "dynamodb") return [{ action, resource: input.SecretId }];
  const placeholder = /pk = (:\w+)/.exec(input.KeyConditionExpression)?.[1];
  const partition = (input.Key ?? input.Item)?.pk ?? input.ExpressionAttributeValues?.[placeholder];
  const context = { "dynamodb:LeadingKeys": partition ? [partition.S] : [] };
  return [{ action, resource: arn("dynamodb", `table/${input.TableName}`), context }];
}

function isOutOfTime(headers): boolean {
  const signedAt = headers["x-amz-date"]?.replace(/(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:");
  return Math.abs(Date.parse(signedAt) - Date.now()) > 5 * 60_000;
}

/** For a function whose clock a test has set ahead, since MinIO keeps the true time. */
async function signAgain(method: string, url: URL, headers, credentials): Promise<void> {
  const signer = await new S3Client({ ...ownerOf(url.origin), credentials }).config.signer();
  const { protocol, hostname, pathname: path } = url;
  const query = Object.fromEntries(url.searchParams);
  Object.assign(headers, (await signer.sign({ method, protocol, hostname, path, query, headers })).headers);
}

/** The one endpoint that the functions know. It notes each call, and passes it on to MinIO or moto. */
export async function startRecorder(servers: { minio: string; moto: string }) {
  const recorder = {
    calls: [] as Call[],
    callers: new Map<string, { name: string; credentials: typeof OWNER }>(),
    /** Those that other functions can call, by ARN. */
    functions: new Map<string, (event: unknown) => Promise<unknown>>(),
    /** Picks calls that fail without reaching their service. */
    breaks: undefined as ((call: Call) => boolean) | undefined,
  };
  const server = await listen(async (request, response) => {
    const url = new URL(request.url, servers.minio);
    const body = await buffer(request);
    const signed = /Credential=([^,]+)/.exec(request.headers.authorization)?.[1];
    const [key, , , service] = (signed ?? url.searchParams.get("X-Amz-Credential")).split("/");
    const { name: caller, credentials } = recorder.callers.get(key);
    const calls = permissionsOf(service, request, url, body).map((need) => ({ ...need, caller }));
    if (recorder.breaks && calls.some(recorder.breaks)) return response.writeHead(400).end();
    recorder.calls.push(...calls);
    if (service === "lambda") {
      const invoke = recorder.functions.get(calls[0].resource);
      return invoke(JSON.parse(String(body))).then(
        (result) => response.end(JSON.stringify(result ?? null)),
        ({ message }) =>
          response.writeHead(200, { "x-amz-function-error": "Unhandled" }).end(JSON.stringify({ message })),
      );
    }

    const { expect: _, ...headers } = request.headers;
    if (service === "s3" && isOutOfTime(headers)) await signAgain(request.method, url, headers, credentials);
    const target = service === "s3" ? servers.minio : servers.moto;
    send(target, { method: request.method, path: request.url, headers, agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
      .on("error", () => response.destroy())
      .end(body);
  });
  return Object.assign(recorder, server);
}
