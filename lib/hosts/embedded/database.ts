import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CreateTableCommand, DescribeTableCommand, ListTablesCommand } from "@aws-sdk/client-dynamodb";
import dynalite from "dynalite";
import { openDatabase } from "./data-folder.ts";
import { localDynamoClient, TABLE_NAME } from "./local-platform.ts";

/** Systems allow a socket's path about 104 bytes. */
const MAX_SOCKET_PATH = 100;

async function socketIn(folder: string): Promise<{ socketPath: string; temporary?: string }> {
  if (process.platform === "win32") return { socketPath: `\\\\.\\pipe\\compset-${randomUUID()}` };
  const socketPath = join(folder, "db");
  if (Buffer.byteLength(socketPath) <= MAX_SOCKET_PATH) return { socketPath };
  const temporary = await mkdtemp(join(tmpdir(), "compset-"));
  return { socketPath: join(temporary, "db"), temporary };
}

async function ensureTable(socketPath: string): Promise<void> {
  const client = localDynamoClient(socketPath);
  const { TableNames = [] } = await client.send(new ListTablesCommand());
  if (!TableNames.includes(TABLE_NAME)) {
    await client.send(
      new CreateTableCommand({
        TableName: TABLE_NAME,
        BillingMode: "PAY_PER_REQUEST",
        AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
        KeySchema: [
          { AttributeName: "pk", KeyType: "HASH" },
          { AttributeName: "sk", KeyType: "RANGE" },
        ],
      }),
    );
    const describe = new DescribeTableCommand({ TableName: TABLE_NAME });
    while ((await client.send(describe)).Table?.TableStatus !== "ACTIVE") await sleep(2);
  }
  client.destroy();
}

/** A local DynamoDB. It checks no signature, so it listens on a socket file that only this user can reach. */
export async function startDatabase(folders: { records: string; socket: string }) {
  // dynalite would meet a fault in opening with an uncaught exception.
  await (await openDatabase(folders.records)).close();
  const { socketPath, temporary } = await socketIn(folders.socket);
  const server = dynalite({ path: folders.records, createTableMs: 0 });
  // Closing an idle connection races with the next request on it.
  server.keepAliveTimeout = 0;
  await once(server.listen(socketPath), "listening");
  await ensureTable(socketPath);
  return {
    socketPath,
    async close(): Promise<void> {
      const closed = promisify(server.close.bind(server))();
      server.closeAllConnections();
      await closed;
      if (temporary) await rm(temporary, { recursive: true, force: true });
    },
  };
}
