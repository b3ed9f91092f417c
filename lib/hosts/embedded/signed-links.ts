import { createHmac, timingSafeEqual } from "node:crypto";
import { type Clock, LINK_SECONDS, type Links } from "../../platform/platform.ts";

export const LINKS_PATH = "/files/";

export type Grant = { key: string; expires: number } & (
  | { method: "PUT"; size: number }
  | { method: "GET"; name: string; type: string }
);

const signature = (secret: string, payload: string): string =>
  createHmac("sha256", secret).update(payload).digest("base64url");

/** The embedded counterpart of S3's presigned addresses. */
export function signedLinks(origin: string, secret: string, clock: Clock): Links {
  function sign(grant: Grant): string {
    const payload = Buffer.from(JSON.stringify(grant)).toString("base64url");
    return `${origin}${LINKS_PATH}${payload}.${signature(secret, payload)}`;
  }
  const expires = (): number => clock.now() + LINK_SECONDS * 1000;
  return {
    upload: async (key, size) => sign({ method: "PUT", key, size, expires: expires() }),
    download: async (key, { name, type }) => sign({ method: "GET", key, name, type, expires: expires() }),
  };
}

/** What a signed path allows, unless it is forged or too old. */
export function readGrant(path: string, secret: string, clock: Clock): Grant | undefined {
  const [payload, offered = ""] = path.slice(LINKS_PATH.length).split(".");
  const [given, expected] = [offered, signature(secret, payload)].map((text) => Buffer.from(text));
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
  const grant: Grant = JSON.parse(Buffer.from(payload, "base64url").toString());
  return grant.expires > clock.now() ? grant : undefined;
}
