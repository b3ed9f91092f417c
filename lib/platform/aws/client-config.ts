import type { Environment } from "../settings.ts";

export const environment = process.env as Environment;

/** The SDK waits for ever by default, and a stalled socket would use up the function's whole time. */
export const clientConfig = { maxAttempts: 5, requestHandler: { connectionTimeout: 3000, socketTimeout: 60_000 } };
