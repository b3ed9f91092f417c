/** The environment variables of every function, on AWS and in the embedded runtime alike. */
const ENVIRONMENT = [
  "COMPSET_TABLE",
  "COMPSET_DATA_BUCKET",
  "COMPSET_UPLOADS_BUCKET",
  "COMPSET_QUEUE_URLS",
  "COMPSET_TOKEN_SECRETS",
  "COMPSET_EMAIL_TOPICS",
  "COMPSET_EMAIL_KEY",
  "COMPSET_SMTP_SECRET",
  "COMPSET_MAIL_FROM",
  "COMPSET_RENDER_FUNCTION",
  "COMPSET_PUBLIC_URL",
  "COMPSET_ALLOW_HOSTS",
  "COMPSET_QUIET_SECONDS",
  "COMPSET_JWT_ADMIN",
  "COMPSET_ORIGIN_KEY",
] as const;

export type Environment = Record<(typeof ENVIRONMENT)[number], string>;

export interface Settings {
  /** Where people reach the web app, without a final slash. */
  publicUrl: string;
  /** Private hosts that the crawler and alerts may reach. */
  allowHosts: string[];
  /** How long hand-synced files must rest before a build starts. */
  quietSeconds: number;
  /** Set when the gateway checks JWTs in place of tokens: the claim and value that make a caller an admin. */
  jwtAdmin?: { claim: string; value: string };
  /** Set when a web ACL guards the API: what CloudFront sends in ORIGIN_KEY_HEADER. */
  originKey?: string;
  /** Reviews in each part of a build, in place of the usual number. */
  partReviews?: number;
}

export const ORIGIN_KEY_HEADER = "x-compset-origin";

export const allowedHosts = (environment: Environment): string[] =>
  environment.COMPSET_ALLOW_HOSTS.split(",").filter(Boolean);

export function readSettings(environment: Environment): Settings {
  const [claim, ...value] = environment.COMPSET_JWT_ADMIN.split("=");
  return {
    publicUrl: environment.COMPSET_PUBLIC_URL,
    allowHosts: allowedHosts(environment),
    quietSeconds: Number(environment.COMPSET_QUIET_SECONDS),
    jwtAdmin: claim ? { claim, value: value.join("=") } : undefined,
    originKey: environment.COMPSET_ORIGIN_KEY || undefined,
  };
}
