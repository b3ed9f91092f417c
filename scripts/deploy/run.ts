import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { prepareDeployment } from "../../lib/hosts/cdk/prepare-deployment.ts";
import { checkService, targetOf } from "./check.ts";

// `cdk deploy`, with its concurrency fitted to the account, and then a check of the stack.

const args = await prepareDeployment(process.argv.slice(2), console.error).catch(({ message }) => {
  console.error(message);
  process.exit(2);
});
const options = { profile: { type: "string" }, "outputs-file": { type: "string", short: "O" } } as const;
const { profile, "outputs-file": chosenFile } = parseArgs({ args, options, strict: false }).values;
const outputsFile = String(chosenFile ?? join("cdk.out", "outputs.json"));
if (!chosenFile) {
  rmSync(outputsFile, { force: true });
  args.push("--outputs-file", outputsFile);
}

const cdk = join(dirname(createRequire(import.meta.url).resolve("aws-cdk/package.json")), "bin", "cdk");
const { status } = spawnSync(process.execPath, [cdk, "deploy", ...args], { stdio: "inherit" });
if (status !== 0) process.exit(status ?? 1);

// A change set that was only prepared has no outputs.
const stacks = existsSync(outputsFile) ? JSON.parse(readFileSync(outputsFile, "utf8")) : {};
const [outputs] = Object.values<Record<string, string>>(stacks);
if (!outputs?.Url) process.exit(0);

console.error("\nChecking the stack:");
const target = await targetOf(outputs, { profile }).catch(({ message }) => {
  console.error(`The stack is deployed, but not checked, since its admin token could not be read: ${message}`);
  process.exit(1);
});
const hasPassed = await checkService(target, console.error);
console.error(hasPassed ? `Compset works, at ${target.url}` : "The stack is deployed, but does not work as it should.");
// A step that was given up may still be polling.
process.exit(hasPassed ? 0 : 1);
