import type * as z from "zod";
import type { Platform, Role } from "../platform/platform.ts";

export interface Caller {
  role: Role;
  /** Who it is, for the log: a token's role and fingerprint, or a JWT's subject. */
  name: string;
}

export interface RouteRequest<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
  caller: Caller;
}

/** One operation of the API. The gateway, validation and the OpenAPI document are all made from it. */
export interface Route<
  P = Platform,
  Params extends z.ZodObject = z.ZodObject,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Reply extends z.ZodType = z.ZodType,
> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With parameters in braces: /v1/markets/{market}. */
  path: string;
  operationId: string;
  tag: "Markets" | "Answers" | "Watches" | "Jobs" | "Service";
  summary: string;
  description?: string;
  /** The least role that may call it. */
  access: Role;
  params?: Params;
  /** Values arrive as text, so numbers need z.coerce. An array takes a repeated parameter. */
  query?: Query;
  body?: Body;
  /** 200 by default, or 204 without a `reply`. */
  status?: 201 | 202;
  reply?: Reply;
  handle(
    request: RouteRequest<z.output<Params>, z.output<Query>, z.output<Body>>,
    platform: P,
  ): Promise<z.output<Reply>>;
}

/** Declares a route. For the top-k function, annotate `handle`'s platform as a ReadingPlatform. */
export function route<
  Params extends z.ZodObject,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Reply extends z.ZodType,
  P = Platform,
>(declaration: Route<P, Params, Query, Body, Reply>): Route<P> {
  return declaration as unknown as Route<P>;
}

export const routeKey = ({ method, path }: Pick<Route, "method" | "path">): string => `${method} ${path}`;

export const successStatus = ({ status, reply }: Pick<Route, "status" | "reply">): number =>
  status ?? (reply ? 200 : 204);
