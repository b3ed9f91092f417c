import { rm, writeFile } from "node:fs/promises";
import { App, Stack } from "aws-cdk-lib";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { propsFrom } from "../../../lib/hosts/cdk/deploy-options.ts";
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

const propsOf = (context: object) => propsFrom(new Stack(new App({ context })));

it("takes options as cdk.json or -c writes them, and names a faulty one", () => {
  const props = { allowHosts: ["a.test", "b.test"], cloudFront: false, maxMemoryMb: 512 };
  expect(propsOf({ allowHosts: "a.test, b.test", cloudFront: "false", maxMemoryMb: "512" })).toEqual(props);
  expect(propsOf({ ...props, alarmEmail: "" })).toEqual(props);
  expect(() => propsOf({ maxMemoryMb: "1GB" })).toThrow("maxMemoryMb");
  expect(propsOf({ affordableConcurrency: "2" })).toEqual({ maxConcurrency: 2 });
  expect(propsOf({ affordableConcurrency: "2", maxConcurrency: 9 })).toEqual({ maxConcurrency: 9 });
});

it("does not deploy without the options that an earlier release remembered", async () => {
  await writeFile("deployments.json", JSON.stringify({ Pricing: { alarmEmail: "ops@example.com" } }));
  await expect(prepare("")).rejects.toThrow("cdk.json");
});

it("holds the queues back in an account with little concurrency, for as long as it has little", async () => {
  expect((await prepare("", 10)).args).toEqual(["-c", "affordableConcurrency=2"]);
  expect((await prepare("", 50)).args).toEqual(["-c", "affordableConcurrency=3"]);
  expect((await prepare("", 1000)).args).toEqual([]);
  expect(await prepare("", null)).toMatchObject({ args: [], said: expect.stringContaining("could not be read") });
});

it("asks for the quota in the region that the CDK will deploy to", async () => {
  expect((await prepare("", 10, { DEFAULT_REGION: "eu-north-1" })).signature).toContain("/eu-north-1/lambda/");
  expect((await prepare("--region us-west-2", 10)).signature).toContain("/us-west-2/lambda/");
});
