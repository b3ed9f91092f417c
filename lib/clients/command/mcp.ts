import type { Command } from "commander";
import type { Backend } from "../../api/assistant/server.ts";
import { routeKey } from "../../api/route.ts";
import type { Call, Operation } from "../api-client/operations.ts";
import { ServiceError } from "../api-client/service-error.ts";
import { type EmbeddedOptions, SERVE_PORT, withEmbeddedOptions } from "./options.ts";
import { withService } from "./service.ts";

function backendFor(options: EmbeddedOptions): Backend {
  let turn: Promise<unknown> = Promise.resolve();
  return {
    appUrl: process.env.COMPSET_URL?.replace(/\/+$/, "") || `http://127.0.0.1:${SERVE_PORT}`,
    // An assistant stays for days, so it holds the data folder for one question at a time, and leaves it free for `serve`.
    connected(work) {
      const done = turn.then(() =>
        withService(options, (client) =>
          work((route, call) => client.call(routeKey(route) as Operation, call as Call<Operation>)),
        ),
      );
      turn = done.catch(() => {});
      return done;
    },
    problemOf: (error) => (error instanceof ServiceError ? error.problem : { detail: (error as Error).message }),
  };
}

export function addMcpCommand(program: Command): void {
  const command = program
    .command("mcp")
    .description("answer an assistant's questions, by MCP on standard input and output");
  withEmbeddedOptions(command).action(async (options: EmbeddedOptions) => {
    const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
    const { mcpServer } = await import("../../api/assistant/server.ts");
    const backend = backendFor(options);
    serveStdio(() => mcpServer(backend));
  });
}
