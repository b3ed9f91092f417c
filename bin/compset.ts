#!/usr/bin/env node
import { run } from "../lib/clients/command/program.ts";
import { showDownloads } from "../lib/clients/command/terminal.ts";

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

showDownloads();
process.exitCode = await run(process.argv.slice(2));
