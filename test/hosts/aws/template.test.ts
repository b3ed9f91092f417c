import { rm } from "node:fs/promises";
import { join } from "node:path";
import { S3Client } from "@aws-sdk/client-s3";
import { App, Stack } from "aws-cdk-lib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { routeKey } from "../../../lib/api/route.ts";
import { FALLBACK_FUNCTION, ROUTES } from "../../../lib/api/routes.ts";
import { Compset } from "../../../lib/hosts/cdk/index.ts";
import { folderLayout } from "../../../lib/hosts/embedded/data-folder.ts";
import { localEnvironment } from "../../../lib/hosts/embedded/local-platform.ts";
import { FUNCTION_NAMES, FUNCTIONS, UPLOAD_EVENTS } from "../../../lib/hosts/topology/functions.ts";
import { s3Links } from "../../../lib/platform/aws/s3-links.ts";
import { QUEUES } from "../../../lib/platform/queues.ts";
import { temporaryFolder } from "../../support/service.ts";
import { companyOptions } from "../cdk/company.ts";
import { allows, isLike } from "./policy.ts";
import { readStack, run, type StackView, synthesise } from "./template.ts";
import { ACCOUNT, isolated, OWNER, REGION } from "./tools.ts";

let folder: string;
let stack: StackView;
let templates: { file: string; template: object }[];

beforeAll(async () => {
  folder = await temporaryFolder();
  const app = new App({ outdir: join(folder, "company"), context: { "aws:cdk:bundling-stacks": [] } });
  const own = new Stack(app, "Own");
  new Compset(own, "Compset", companyOptions(own));
  const { templateFullPath: file, template } = app.synth().getStackByName("Own");
  templates = [await synthesise(folder), { file, template }];
  stack = readStack(templates[0].template);
}, 400_000);

afterAll(() => rm(folder, { recursive: true, force: true }));

describe("the template, against the embedded runtime", () => {
  const functionCalled = (name: string) => stack.functions().find((lambda) => lambda.name === name);

  it("has the same functions", () => expect(stack.functions().map(({ name }) => name)).toEqual(FUNCTION_NAMES));

  it.each(FUNCTION_NAMES.filter((name) => !FUNCTIONS[name].runsBrowser))(
    "gives %s the same routes, trigger, time and variables",
    (name) => {
      const { routes, queue, mapping, schedule, environment, Timeout } = functionCalled(name);
      const { trigger, timeoutSeconds } = FUNCTIONS[name];
      const declared = ROUTES.filter((route) => route.function === name).map(routeKey);
      expect(routes.sort()).toEqual([...declared, ...(name === FALLBACK_FUNCTION ? ["$default"] : [])].sort());
      expect(routes.length > 0).toBe("http" in trigger);
      expect(Timeout).toBe(timeoutSeconds);

      expect(queue?.Ref).toBe(JSON.parse(environment.COMPSET_QUEUE_URLS)[trigger.queue]);
      expect(queue?.RedrivePolicy.maxReceiveCount).toBe(QUEUES[trigger.queue]?.attempts);
      expect(mapping?.FunctionResponseTypes).toEqual(trigger.queue && ["ReportBatchItemFailures"]);
      const minutes = /^rate\((\d+) minutes?\)$/.exec(schedule?.ScheduleExpression)?.[1];
      expect(minutes && Number(minutes)).toBe(trigger.everyMinutes);

      const shapeOf = (variables: Record<string, string>) =>
        Object.entries(variables).map(([key, value]) => [key, value[0] === "{" && Object.keys(JSON.parse(value))]);
      const local = localEnvironment(folderLayout(folder), { url: "", allowHosts: [], quietSeconds: 0 });
      const { POWERTOOLS_SERVICE_NAME: _, COMPSET_MODEL_DIR: __, ...own } = environment;
      expect(shapeOf(own)).toEqual(shapeOf(local));
    },
  );

  it("sends events for the same folders to the same queue", () => {
    const bucket = stack.all("S3::Bucket").find(({ Ref }) => Ref === stack.output("UploadsBucket"));
    const url = JSON.parse(functionCalled("ingest").environment.COMPSET_QUEUE_URLS)[UPLOAD_EVENTS.queue];
    const { Arn: Queue } = stack.all("SQS::Queue").find(({ Ref }) => Ref === url);
    expect(bucket.NotificationConfiguration.QueueConfigurations).toEqual(
      UPLOAD_EVENTS.prefixes.map((Value) => ({
        Event: "s3:ObjectCreated:*",
        Queue,
        Filter: { S3Key: { Rules: [{ Name: "prefix", Value }] } },
      })),
    );
  });
});

describe("the template, against AWS's rules", () => {
  it("passes cfn-lint, with its defaults and with a company's options", async () => {
    // The launcher in conda-forge's package names a module that is gone.
    const cfnLint = ["-c", "from cfnlint.runner import main; main()"];
    // W3005 is a needless DependsOn, which the CDK writes for each function's role.
    const args = [...cfnLint, "--ignore-checks", "W3005", "--template", ...templates.map(({ file }) => file)];
    const { code = 0, stdout, stderr } = await run("python", args, { env: isolated(folder) }).catch((error) => error);
    expect({ code, output: stdout + stderr }).toEqual({ code: 0, output: "" });
  }, 300_000);

  it("lets API Gateway call the function of each route, $default included", () => {
    const [{ Ref: api }] = stack.all("ApiGatewayV2::Api");
    const refused = stack.functions().flatMap(({ routes, permissions }) =>
      routes.filter((key) => {
        const source = `arn:aws:execute-api:${REGION}:${ACCOUNT}:${api}/$default/${key.replace(" ", "")}`;
        return !permissions.some(({ SourceArn }) => isLike(SourceArn, source));
      }),
    );
    expect(refused).toEqual([]);
  });

  it("lets each schedule call its function", () => {
    for (const { Target } of stack.all("Scheduler::Schedule")) {
      const { AssumeRolePolicyDocument } = stack.all("IAM::Role").find(({ id }) => id === Target.RoleArn);
      expect(AssumeRolePolicyDocument.Statement).toMatchObject([{ Principal: { Service: "scheduler.amazonaws.com" } }]);
      const call = { action: "lambda:InvokeFunction", resource: Target.Arn };
      expect(allows(stack.policyOf(Target.RoleArn), call)).toBe(true);
    }
  });

  it("lets S3 write to its queue by the time that the bucket is made", () => {
    const bucket = stack.all("S3::Bucket").find(({ NotificationConfiguration }) => NotificationConfiguration);
    const { DependsOn } = templates[0].template.Resources[bucket.id];
    const policy = stack
      .all("SQS::QueuePolicy")
      .filter(({ id }) => DependsOn.includes(id))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
      .flatMap(({ Principal, ...statement }) => (Principal.Service === "s3.amazonaws.com" ? [statement] : []));
    const [{ Queue: resource }] = bucket.NotificationConfiguration.QueueConfigurations;
    const from = (account) => ({ action: "sqs:SendMessage", resource, context: { "aws:SourceAccount": account } });
    expect([allows(policy, from(ACCOUNT)), allows(policy, from("111122223333"))]).toEqual([true, false]);
  });

  it("lets the web app reach the host that presigned uploads name", async () => {
    // Signing sends nothing.
    const client = new S3Client({ region: REGION, credentials: OWNER });
    const address = await s3Links(client, { uploads: stack.output("UploadsBucket"), data: "" }).upload("uploads/a", 1);
    const [{ ResponseHeadersPolicyConfig }] = stack.all("CloudFront::ResponseHeadersPolicy");
    expect(ResponseHeadersPolicyConfig.SecurityHeadersConfig.ContentSecurityPolicy.ContentSecurityPolicy).toContain(
      `connect-src 'self' ${new URL(address).origin};`,
    );
  });

  it.each(FUNCTION_NAMES)("fits %s and its layer into Lambda's 250 MB", async (name) => {
    const { layer, Metadata } = stack.functions().find((lambda) => lambda.name === name);
    if (name === "render") expect(layer, "First run: npm run install-layer").toBeDefined();
    const folders = [layer ?? [], Metadata["aws:asset:path"]].flat().map((asset) => join(folder, "cdk.out", asset));
    const { stdout } = await run("du", ["-skc", ...folders]);
    expect(Number(/(\d+)\s+total/.exec(stdout)[1])).toBeLessThan(250 * 1024);
  });

  it("fits Lambda's 4 KB of variables and IAM's 10,240 characters, under the longest stack name", () => {
    for (const { template } of templates) {
      const { all } = readStack(template, { stackName: "x".repeat(128) });
      const longest = (values: object[]) => Math.max(...values.map((value = {}) => JSON.stringify(value).length));
      expect(longest(all("Lambda::Function").map(({ Environment }) => Environment))).toBeLessThan(4096);
      expect(longest(all("IAM::Policy").map(({ PolicyDocument }) => PolicyDocument))).toBeLessThan(10_240);
    }
  });
});
