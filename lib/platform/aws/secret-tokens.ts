import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import type { Role, Tokens } from "../platform.ts";
import { clientConfig } from "./client-config.ts";

/** A rotated token takes effect within this time. */
const CACHE_MS = 60_000;

export function secretTokens(secrets: Partial<Record<Role, string>>): Tokens {
  const client = new SecretsManagerClient(clientConfig);
  let cached: { until: number; tokens: { role: Role; token: string }[] } | undefined;
  return {
    async current() {
      if (cached && Date.now() < cached.until) return cached.tokens;
      const tokens = await Promise.all(
        Object.entries(secrets).map(async ([role, SecretId]) => {
          const { SecretString = "" } = await client.send(new GetSecretValueCommand({ SecretId }));
          return { role: role as Role, token: SecretString.trim() };
        }),
      );
      cached = { until: Date.now() + CACHE_MS, tokens };
      return tokens;
    },
  };
}
