import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { prepareDeployment } from "../lib/hosts/cdk/prepare-deployment.ts";

// `cdk deploy`, with its options remembered and its concurrency fitted to the account.

const args = await prepareDeployment(process.argv.slice(2), console.error).catch(({ message }) => {
  console.error(message);
  process.exit(2);
});
const cdk = join(dirname(createRequire(import.meta.url).resolve("aws-cdk/package.json")), "bin", "cdk");
process.exitCode = spawnSync(process.execPath, [cdk, "deploy", ...args], { stdio: "inherit" }).status ?? 1;
