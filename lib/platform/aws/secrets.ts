import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import type { Role, Tokens } from "../platform.ts";
import { clientConfig } from "./client-config.ts";

/** A rotated secret takes effect within this time. */
const CACHE_MS = 60_000;

let client: SecretsManagerClient | undefined;

export function secretText(SecretId: string): () => Promise<string> {
  let cached: { until: number; text: string } | undefined;
  return async () => {
    if (cached && Date.now() < cached.until) return cached.text;
    client ??= new SecretsManagerClient(clientConfig);
    const { SecretString = "" } = await client.send(new GetSecretValueCommand({ SecretId }));
    cached = { until: Date.now() + CACHE_MS, text: SecretString.trim() };
    return cached.text;
  };
}

export function secretTokens(secrets: Partial<Record<Role, string>>): Tokens {
  const readers = Object.entries(secrets).map(([role, id]) => ({ role: role as Role, read: secretText(id) }));
  return { current: () => Promise.all(readers.map(async ({ role, read }) => ({ role, token: await read() }))) };
}
