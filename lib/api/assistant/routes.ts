import * as z from "zod";
import type { Route } from "../route.ts";

const message = z.looseObject({}).describe("A JSON-RPC message");
const shared = { path: "/v1/mcp", tag: "Service", access: "read" } as const;

/** They have no handlers, since the protocol's SDK makes the whole reply: see http.ts. */
export const assistantRoutes: Omit<Route, "handle">[] = [
  {
    ...shared,
    method: "POST",
    operationId: "askByMcp",
    summary: "The Model Context Protocol, for assistants",
    description: "Its tools only read. It keeps no sessions.",
    body: message,
    reply: message,
  },
  {
    ...shared,
    method: "GET",
    operationId: "listenByMcp",
    summary: "Answers 405, to tell an MCP client that nothing is streamed",
  },
];
