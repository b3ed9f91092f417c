import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export const REGION = "us-east-1";
/** moto's own. */
export const ACCOUNT = "123456789012";
export const OWNER = { accessKeyId: "owner", secretAccessKey: "made-up-for-tests" };

/** All that a tool inherits: none of the user's AWS settings, and no reason to go on the network. */
export const isolated = (home: string) => ({
  PATH: process.env.PATH,
  HOME: home,
  COMPSET_LOOPBACK_ONLY: "true",
  COMPSET_MODEL_DIR: process.env.COMPSET_MODEL_DIR,
  AWS_REGION: REGION,
  AWS_EC2_METADATA_DISABLED: "true",
  CDK_DISABLE_CLI_TELEMETRY: "true",
  CDK_DISABLE_VERSION_CHECK: "true",
  MINIO_UPDATE: "off",
  MINIO_CALLHOME_ENABLE: "off",
});

export const ownerOf = (endpoint: string) => ({ endpoint, region: REGION, credentials: OWNER });

export async function listen(listener?: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  // An idle socket that closes just as a client takes it up would fail a request.
  server.keepAliveTimeout = 0;
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
