import type { Environment } from "../settings.ts";

export const environment = process.env as Environment;

/** The SDK waits for ever on a silent socket. This leaves room for a retry within the API's 29 seconds. */
export const clientConfig = { maxAttempts: 5, requestHandler: { connectionTimeout: 3000, socketTimeout: 10_000 } };
