import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, Stack } from "aws-cdk-lib";
import { Match, Template } from "aws-cdk-lib/assertions";
import { AwsSolutionsChecks } from "cdk-nag";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { routeKey } from "../../../lib/api/route.ts";
import { ROUTES } from "../../../lib/api/routes.ts";
import { Compset, type CompsetProps } from "../../../lib/hosts/cdk/index.ts";
import { FUNCTION_NAMES, FUNCTIONS } from "../../../lib/hosts/topology/functions.ts";
import { inPackage } from "../../../lib/platform/package-root.ts";
import { QUEUE_NAMES } from "../../../lib/platform/queues.ts";
import { BOUNDARY, companyOptions, WEB_ACL } from "./company.ts";

const outdir = mkdtempSync(join(tmpdir(), "compset-cdk-"));
afterAll(() => rmSync(outdir, { recursive: true }));

function synthesise(propsFor: (stack: Stack) => CompsetProps) {
  // The model's layer is left unpacked here. The AWS tests pack it and run it.
  const context = { "@aws-cdk/core:validateAgainstDefaultRules": true, "aws:cdk:bundling-stacks": [] };
  const stack = new Stack(new App({ outdir, context }), "Own");
  new Compset(stack, "Compset", propsFor(stack));
  const template = Template.fromStack(stack);
  const all = (type: string) =>
    Object.values(template.findResources(`AWS::${type}`)).map(({ Properties }) => Properties);
  return {
    template,
    all,
    functions: all("Lambda::Function").filter(({ Runtime }) => Runtime === "nodejs24.x"),
    nag: () => new AwsSolutionsChecks().validateScope(stack).violations,
  };
}

describe("the construct with its defaults", () => {
  let stack: ReturnType<typeof synthesise>;
  beforeAll(() => {
    stack = synthesise(() => ({}));
  });

  it("passes cdk-nag", () => expect(stack.nag()).toEqual([]));

  it("keeps data private, encrypted, and beyond the life of the stack", () => {
    stack.template.allResources("AWS::S3::Bucket", {
      DeletionPolicy: Match.stringLikeRegexp("^Retain"),
      Properties: {
        BucketEncryption: Match.anyValue(),
        PublicAccessBlockConfiguration: { RestrictPublicBuckets: true },
      },
    });
    stack.template.allResources("AWS::DynamoDB::Table", { DeletionPolicy: "RetainExceptOnCreate" });
    stack.template.allResourcesProperties("AWS::Logs::LogGroup", { RetentionInDays: 30 });
  });

  it("can roll a first deployment back, since it deletes no bucket that has been filled by then", () => {
    const buckets = stack.template.findResources("AWS::S3::Bucket");
    const filled = [
      ...Object.values(stack.template.findResources("Custom::CDKBucketDeployment")).map(({ Properties }) => Properties),
      ...stack.all("S3::Bucket").flatMap(({ LoggingConfiguration }) => LoggingConfiguration ?? []),
    ].map(({ DestinationBucketName }) => DestinationBucketName.Ref);
    expect([...new Set(filled)].map((id) => buckets[id].DeletionPolicy)).toEqual(["Retain", "Retain"]);
  });

  it("raises an alarm when a scheduled function falls silent, and when any function is throttled", () => {
    const alarmsOn = (metric: string) =>
      stack.all("CloudWatch::Alarm").filter(({ MetricName }) => MetricName === metric);
    const watched = (metric: string) => alarmsOn(metric).map(({ Dimensions }) => Dimensions[0].Value.Ref);
    expect(watched("Invocations").sort()).toEqual(
      stack
        .all("Scheduler::Schedule")
        .map(({ Target }) => Target.Arn["Fn::GetAtt"][0])
        .sort(),
    );
    for (const alarm of alarmsOn("Invocations")) {
      expect(alarm).toMatchObject({
        ComparisonOperator: "LessThanThreshold",
        Threshold: 1,
        TreatMissingData: "breaching",
      });
    }
    expect(new Set(watched("Throttles")).size).toBe(FUNCTION_NAMES.length);
  });

  it("has every function, route and queue, and an alarm on each dead-letter queue", () => {
    expect(stack.functions).toHaveLength(FUNCTION_NAMES.length);
    const declared = ["$default", ...ROUTES.map(routeKey)];
    expect(
      stack
        .all("ApiGatewayV2::Route")
        .map(({ RouteKey }) => RouteKey)
        .sort(),
    ).toEqual(declared.sort());
    expect(stack.all("SQS::Queue").filter(({ RedrivePolicy }) => RedrivePolicy)).toHaveLength(QUEUE_NAMES.length);
    expect(stack.all("CloudWatch::Alarm").filter(({ Namespace }) => Namespace === "AWS/SQS")).toHaveLength(
      QUEUE_NAMES.length,
    );
    stack.template.hasResourceProperties("AWS::ApiGatewayV2::Stage", {
      DefaultRouteSettings: { ThrottlingRateLimit: 100 },
    });
  });

  it("lets the top-k function read, and nothing else", () => {
    const [policy] = stack.all("IAM::Policy").filter(({ PolicyName }) => PolicyName.includes("topk"));
    expect([...new Set(policy.PolicyDocument.Statement.flatMap(({ Action }) => Action))].sort()).toEqual([
      "dynamodb:GetItem",
      "logs:CreateLogStream",
      "logs:PutLogEvents",
      "s3:GetObject",
      "s3:ListBucket",
      "secretsmanager:GetSecretValue",
    ]);
  });

  it("passes the token on to the API, and caches no answer", () => {
    const [{ DistributionConfig }] = stack.all("CloudFront::Distribution");
    expect(DistributionConfig.CacheBehaviors.find(({ PathPattern }) => PathPattern === "/v1/*")).toMatchObject({
      // AWS's managed policies CachingDisabled and AllViewerExceptHostHeader.
      CachePolicyId: "4135ea2d-6df8-44a3-9df3-4b5a84be39ad",
      OriginRequestPolicyId: "b689b0a8-53d0-40ab-baf2-68738e2966ac",
      AllowedMethods: expect.arrayContaining(["POST", "PATCH", "DELETE"]),
    });
  });

  it("lets the web app send files to the uploads bucket", () => {
    stack.template.hasResourceProperties("AWS::S3::Bucket", {
      CorsConfiguration: { CorsRules: [{ AllowedMethods: ["PUT"] }] },
    });
  });

  it("publishes the page after its scripts, and lets browsers keep only the scripts", () => {
    const [[assetsId, assets], [, page]] = Object.entries(stack.template.findResources("Custom::CDKBucketDeployment"));
    expect(assets.Properties).toMatchObject({ Exclude: ["index.html"], Prune: false });
    expect(assets.Properties.SystemMetadata["cache-control"]).toContain("immutable");
    expect(page.Properties).toMatchObject({ Include: ["index.html"], SystemMetadata: { "cache-control": "no-cache" } });
    expect(page.DependsOn).toContain(assetsId);
  });

  it("can stand in two regions of one account", () => {
    const names = [
      stack.all("CloudFront::Function")[0].Name,
      stack.all("CloudFront::OriginAccessControl")[0].OriginAccessControlConfig.Name,
      stack.all("CloudFront::ResponseHeadersPolicy")[0].ResponseHeadersPolicyConfig.Name,
    ];
    for (const name of names) expect(JSON.stringify(name)).toContain("AWS::Region");
  });

  it("gives the model to the very functions whose bundles load its runtime", () => {
    const loading = FUNCTION_NAMES.filter((name) =>
      readFileSync(inPackage("dist", "lambda", name, "index.mjs"), "utf8").includes('("onnxruntime-node")'),
    );
    expect(loading).toContain("mine");
    expect(FUNCTION_NAMES.filter((name) => FUNCTIONS[name].runsModel)).toEqual(loading);
    expect(stack.functions.filter(({ Environment }) => Environment.Variables.COMPSET_MODEL_DIR)).toMatchObject(
      loading.map(() => ({ Architectures: ["x86_64"], Layers: [{ Ref: expect.stringContaining("Model") }] })),
    );
  });

  it("lets the browser be called at any depth of a crawl's chain", () => {
    expect(stack.functions[FUNCTION_NAMES.indexOf("render")].RecursiveLoop).toBe("Allow");
  });

  it("keeps the top-k bundle under 1 MB, for a quick cold start", () => {
    expect(statSync(inPackage("dist", "lambda", "top-k", "index.mjs")).size).toBeLessThan(1_000_000);
  });
});

it("deploys to a new account with no CloudFront, and with capped queues that reserve nothing", () => {
  const stack = synthesise(() => ({ cloudFront: false, maxConcurrency: 2 }));
  expect(stack.nag()).toEqual([]);
  expect(JSON.stringify(stack.template.toJSON())).not.toMatch(/AWS::CloudFront|ReservedConcurrentExecutions/);
  expect(stack.functions[0].Environment.Variables.COMPSET_PUBLIC_URL["Fn::GetAtt"][1]).toBe("ApiEndpoint");
  stack.template.allResourcesProperties("AWS::Lambda::EventSourceMapping", {
    ScalingConfig: { MaximumConcurrency: 2 },
  });
});

describe("the construct with a company's options", () => {
  let stack: ReturnType<typeof synthesise>;
  beforeAll(() => {
    stack = synthesise(companyOptions);
  });

  it("passes cdk-nag", () => expect(stack.nag()).toEqual([]));

  it("encrypts with their key", () => {
    const key = { "Fn::GetAtt": [Match.stringLikeRegexp("^Key"), "Arn"] };
    stack.template.allResourcesProperties("AWS::SQS::Queue", { KmsMasterKeyId: key });
    stack.template.allResourcesProperties("AWS::SNS::Topic", { KmsMasterKeyId: key });
    stack.template.allResourcesProperties("AWS::Logs::LogGroup", { KmsKeyId: key });
    stack.template.allResourcesProperties("AWS::SecretsManager::Secret", { KmsKeyId: key });
    stack.template.allResourcesProperties("AWS::DynamoDB::Table", { SSESpecification: { KMSMasterKeyId: key } });
    expect(stack.all("S3::Bucket").filter((bucket) => JSON.stringify(bucket).includes("aws:kms"))).toHaveLength(2);
    expect(stack.all("IAM::Policy").filter((policy) => JSON.stringify(policy).includes("kms:ViaService"))).toHaveLength(
      FUNCTION_NAMES.filter((name) => name !== "render").length,
    );
  });

  it("gives the render function its log, and no other right, name or key", () => {
    const [{ PolicyDocument }] = stack.all("IAM::Policy").filter(({ PolicyName }) => PolicyName.includes("render"));
    expect(PolicyDocument.Statement).toMatchObject([
      { Effect: "Allow", Action: ["logs:CreateLogStream", "logs:PutLogEvents"] },
      { Effect: "Deny", Action: "ec2:*" },
    ]);
    const { Environment } = stack.functions[FUNCTION_NAMES.indexOf("render")];
    expect(Object.keys(Environment.Variables)).toEqual(["COMPSET_ALLOW_HOSTS", "POWERTOOLS_SERVICE_NAME"]);
  });

  it("runs every function in their VPC", () => {
    stack.template.allResourcesProperties("AWS::Lambda::Function", { VpcConfig: { SubnetIds: Match.anyValue() } });
  });

  it("puts their boundary on every role", () => {
    stack.template.allResourcesProperties("AWS::IAM::Role", { PermissionsBoundary: BOUNDARY });
  });

  it("serves their domain, and uses it in links", () => {
    stack.template.hasResourceProperties("AWS::CloudFront::Distribution", {
      DistributionConfig: { Aliases: ["compset.example.com"] },
    });
    expect(stack.functions[0].Environment.Variables.COMPSET_PUBLIC_URL).toBe("https://compset.example.com");
  });

  it("stands behind their web ACL, with no way round it", () => {
    const [{ DistributionConfig }] = stack.all("CloudFront::Distribution");
    expect(DistributionConfig.WebACLId).toBe(WEB_ACL);
    const [header] = DistributionConfig.Origins.flatMap(({ OriginCustomHeaders = [] }) => OriginCustomHeaders);
    expect(header).toEqual({
      HeaderName: "x-compset-origin",
      HeaderValue: stack.functions[0].Environment.Variables.COMPSET_ORIGIN_KEY,
    });
  });

  it("caps concurrency and memory", () => {
    for (const [at, { ReservedConcurrentExecutions, MemorySize }] of stack.functions.entries()) {
      // Three crawls and three jobs can each wait for a browser.
      expect(ReservedConcurrentExecutions).toBe(FUNCTION_NAMES[at] === "render" ? 6 : 3);
      expect(MemorySize).toBeLessThanOrEqual(1024);
    }
    for (const { ScalingConfig } of stack.all("Lambda::EventSourceMapping"))
      expect(ScalingConfig.MaximumConcurrency).toBeLessThanOrEqual(3);
  });

  it("mails through their server, whose password only the functions that send can read", () => {
    const policies = stack.all("IAM::Policy").map((policy) => JSON.stringify(policy));
    expect(policies.filter((policy) => policy.includes("secret:mail-??????"))).toEqual([
      expect.stringContaining("CompsetwatchesRole"),
      expect.stringContaining("CompsetalertRole"),
    ]);
    expect(policies.join()).not.toContain("sns:");
    expect(stack.functions[0].Environment.Variables).toMatchObject({
      COMPSET_SMTP_SECRET: "mail",
      COMPSET_EMAIL_TOPICS: "",
    });
  });

  it("checks their JWTs on every route, and makes no token", () => {
    stack.template.allResourcesProperties("AWS::ApiGatewayV2::Route", { AuthorizationType: "JWT" });
    expect(stack.functions[0].Environment.Variables).toMatchObject({
      COMPSET_JWT_ADMIN: "groups=pricing",
      COMPSET_TOKEN_SECRETS: "{}",
    });
  });
});
