import { execFile } from "node:child_process";
import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type { FolderLayout } from "../../../lib/hosts/embedded/data-folder.ts";
import { httpEvent } from "../../../lib/hosts/embedded/events.ts";
import { localEnvironment } from "../../../lib/hosts/embedded/local-platform.ts";
import { inPackage } from "../../../lib/platform/package-root.ts";

export const TOP_K_BUNDLE = inPackage("dist", "lambda", "top-k", "index.mjs");

const FIRST_CALL = `
  const { handler } = await import(process.argv[1]);
  const { statusCode, body } = await handler(JSON.parse(process.argv[2]), { awsRequestId: "cold", functionName: "top-k" });
  if (statusCode !== 200) throw new Error(body);
  console.error(Date.now(), Math.round(process.resourceUsage().maxRSS / 1024));
  process.exit();`;

/** Answers the three AWS calls of a first request, from a running service's data folder. */
async function startAwsEndpoint(layout: FolderLayout) {
  const server = createServer((incoming, response) => {
    const target = String(incoming.headers["x-amz-target"]);
    if (target.startsWith("secretsmanager")) return response.end(JSON.stringify({ SecretString: "token" }));
    if (target.startsWith("DynamoDB")) {
      const options = { socketPath: join(layout.unfinished, "db"), method: "POST", headers: incoming.headers };
      return incoming.pipe(
        request(options, (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 500, reply.headers))),
      );
    }
    const file = join(layout.root, new URL(incoming.url ?? "", "http://localhost").pathname);
    return createReadStream(file, { highWaterMark: 2 ** 20 }).pipe(
      response.writeHead(200, { "content-length": statSync(file).size }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** From starting Node on the deployed bundle, with the real AWS clients, to its first answer. The median. */
export async function coldStart(layout: FolderLayout, market: string, item: string, count: number) {
  const { server, url } = await startAwsEndpoint(layout);
  const address = new URL(`${url}/v1/markets/${market}/competitors?item=${item}`);
  const match = { routeKey: "GET /v1/markets/{market}/competitors", pathParameters: { market } };
  const event = httpEvent({ method: "GET", headers: { authorization: "Bearer token" } }, address, match, Buffer.of());
  const env = {
    ...localEnvironment(layout, { url, allowHosts: [], quietSeconds: 0 }),
    COMPSET_DATA_BUCKET: "data",
    AWS_ENDPOINT_URL: url,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: "local",
    AWS_SECRET_ACCESS_KEY: "local",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  };
  const args = ["--input-type=module", "--eval", FIRST_CALL, pathToFileURL(TOP_K_BUNDLE).href, JSON.stringify(event)];
  const starts = [];
  try {
    while (starts.length < count) {
      const startedAt = Date.now();
      const [answeredAt, memoryMb] = (await promisify(execFile)(process.execPath, args, { env })).stderr
        .split(" ")
        .map(Number);
      starts.push({ ms: answeredAt - startedAt, memoryMb });
    }
  } finally {
    server.close();
  }
  return starts.sort((a, b) => a.ms - b.ms)[count >> 1];
}
