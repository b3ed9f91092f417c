import { rm } from "node:fs/promises";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { mergeOptions } from "../../../lib/hosts/cdk/deploy-options.ts";
import { prepareDeployment } from "../../../lib/hosts/cdk/prepare-deployment.ts";
import { temporaryFolder } from "../../support/service.ts";
import { site } from "../../watches/service/world.ts";

const home = process.cwd();
beforeEach(async () => process.chdir(await temporaryFolder()));
afterEach(async () => {
  const folder = process.cwd();
  process.chdir(home);
  vi.unstubAllEnvs();
  await rm(folder, { recursive: true });
});

/** Against a Lambda on loopback that reports this quota, or refuses to. */
async function prepare(args: string, quota: number | null = 1000, region: object = { REGION: "eu-west-1" }) {
  const body = JSON.stringify({ AccountLimit: { UnreservedConcurrentExecutions: quota } });
  const lambda = await site({ "*": { status: quota ? 200 : 403, body } });
  const variables = {
    ENDPOINT_URL: lambda.url,
    REGION: undefined,
    ...region,
    ACCESS_KEY_ID: "made-up",
    SECRET_ACCESS_KEY: "made-up",
    PROFILE: undefined,
    EC2_METADATA_DISABLED: "true",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(`AWS_${name}`, value);
  const said = [];
  return {
    args: await prepareDeployment(args.split(" ").filter(Boolean), (line) => said.push(line)),
    said: said.join("\n"),
    signature: lambda.requests[0]?.headers.authorization,
  };
}

const optionsOf = (stack: string) => mergeOptions(stack, () => undefined);

it("keeps each stack's options until they are changed or emptied", async () => {
  await prepare("-c alarmEmail=ops@example.com --context allowHosts=a.test --require-approval never");
  await prepare("-c stackName=Trial -c maxMemoryMb=512");
  await prepare("-c allowHosts= -c cloudFront=false");
  await prepare("");
  expect(optionsOf("Compset")).toEqual({ alarmEmail: "ops@example.com", cloudFront: "false" });
  expect(optionsOf("Trial")).toEqual({ maxMemoryMb: "512" });
});

it("makes no second stack because a name was left out, and keeps no faulty option", async () => {
  await prepare("-c stackName=Pricing");
  await expect(prepare("")).rejects.toThrow("stackName=Pricing");
  await expect(prepare("-c stackName=Pricing -c maxMemoryMb=1GB")).rejects.toThrow("maxMemoryMb");
  expect(optionsOf("Pricing")).toEqual({});
});

it("holds the queues back in an account with little concurrency, for as long as it has little", async () => {
  expect((await prepare("", 10)).args).toEqual(["-c", "maxConcurrency=2"]);
  expect((await prepare("", 50)).args).toEqual(["-c", "maxConcurrency=3"]);
  expect((await prepare("", 1000)).args).toEqual([]);
  expect(optionsOf("Compset")).toEqual({});
  expect(await prepare("", null)).toMatchObject({ args: [], said: expect.stringContaining("could not be read") });
});

it("asks for the quota in the region that the CDK will deploy to", async () => {
  expect((await prepare("", 10, { DEFAULT_REGION: "eu-north-1" })).signature).toContain("/eu-north-1/lambda/");
  expect((await prepare("--region us-west-2", 10)).signature).toContain("/us-west-2/lambda/");
});
