import { Client, type Connection, remoteConnection } from "../api-client/client.ts";
import { type EmbeddedOptions, UsageError } from "./options.ts";
import { say } from "./terminal.ts";

async function connect({ data, allowHost = [] }: EmbeddedOptions): Promise<Connection> {
  const { COMPSET_URL: url, COMPSET_TOKEN: token } = process.env;
  if (!url) {
    const { embeddedConnection } = await import("./embedded-connection.ts");
    return embeddedConnection({ folder: data, allowHosts: allowHost, warn: say });
  }
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UsageError("COMPSET_URL must be an http or https address.");
  if (!token?.trim()) throw new UsageError("COMPSET_URL is set, so set COMPSET_TOKEN too.");
  if (!/^[!-~]+$/.test(token.trim())) throw new UsageError("COMPSET_TOKEN holds characters that no token has.");
  return remoteConnection({ url, token: token.trim() });
}

/** Runs work against the service that COMPSET_URL names, or else the embedded one. */
export async function withService<Result>(
  options: EmbeddedOptions,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const connection = await connect(options);
  try {
    return await work(new Client(connection));
  } finally {
    await connection.close();
  }
}
