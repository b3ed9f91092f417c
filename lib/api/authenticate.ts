import { createHash, timingSafeEqual } from "node:crypto";
import type { APIGatewayProxyEventV2, APIGatewayProxyEventV2WithJWTAuthorizer } from "aws-lambda";
import { CompsetError } from "../core/errors.ts";
import type { ReadingPlatform } from "../platform/platform.ts";
import { ORIGIN_KEY_HEADER, type Settings } from "../platform/settings.ts";
import type { Caller } from "./route.ts";

class UnauthorizedError extends CompsetError {
  override readonly name = "UnauthorizedError";
  readonly status = 401;
  readonly code = "unauthorized";
}

export class ForbiddenError extends CompsetError {
  override readonly name = "ForbiddenError";
  readonly status = 403;
  readonly code = "forbidden";
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** The gateway has checked the JWT's signature, issuer, audience and age. */
function jwtCaller(event: APIGatewayProxyEventV2, admin: NonNullable<Settings["jwtAdmin"]>): Caller {
  const claims = (event as APIGatewayProxyEventV2WithJWTAuthorizer).requestContext.authorizer?.jwt?.claims;
  if (!claims) throw new UnauthorizedError("This service takes a JWT from your organisation's issuer.");
  // The gateway flattens a list to "[one two]", and scopes come parted by spaces.
  const values = [claims[admin.claim] ?? []].flat().flatMap((claim) =>
    String(claim)
      .replace(/^\[|\]$/g, "")
      .split(" "),
  );
  return { role: values.includes(admin.value) ? "admin" : "read", name: `jwt:${claims.sub}` };
}

export async function authenticate(event: APIGatewayProxyEventV2, platform: ReadingPlatform): Promise<Caller> {
  const { originKey, jwtAdmin } = platform.settings;
  if (originKey && !timingSafeEqual(digest(originKey), digest(event.headers[ORIGIN_KEY_HEADER] ?? ""))) {
    throw new ForbiddenError("Use the service's public address.");
  }
  if (jwtAdmin) return jwtCaller(event, jwtAdmin);
  const token = /^Bearer +(\S+)$/i.exec(event.headers.authorization ?? "")?.[1];
  if (!token) throw new UnauthorizedError("Send a token in the header Authorization: Bearer TOKEN.");
  const offered = digest(token);
  const match = (await platform.tokens.current()).find((known) => timingSafeEqual(digest(known.token), offered));
  if (!match) throw new UnauthorizedError("That token is not valid.");
  return { role: match.role, name: `${match.role}:${offered.toString("hex", 0, 4)}` };
}
