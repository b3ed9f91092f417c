import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { inPackage } from "../../../lib/platform/package-root.ts";
import type { Statement } from "./policy.ts";
import { ACCOUNT, isolated, REGION } from "./tools.ts";

export const run = promisify(execFile);

/** Runs `npm run synth`, cdk-nag included, into a folder outside the checkout. */
export async function synthesise(folder: string) {
  const out = join(folder, "cdk.out");
  await run("npm", ["run", "synth", "--", "--output", out, "--context", "allowHosts=127.0.0.1"], {
    cwd: inPackage(),
    env: { ...isolated(folder), npm_config_update_notifier: "false" },
  });
  const file = join(out, "Compset.template.json");
  return { out, file, template: JSON.parse(await readFile(file, "utf8")) };
}

/** What Ref and Fn::GetAtt give, with names shaped and cut as CloudFormation's are. */
function attributesOf(id: string, type: string, { stackName, queuesUrl }) {
  const named = (most: number) => `${`${stackName}-${id}`.slice(0, most - 13)}-1A2B3C4D5E6F`;
  const arn = (service: string, name: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${name}`;
  const bucket = named(63).toLowerCase();
  return {
    "AWS::S3::Bucket": { Ref: bucket, Arn: `arn:aws:s3:::${bucket}` },
    "AWS::DynamoDB::Table": { Ref: named(255), Arn: arn("dynamodb", `table/${named(255)}`) },
    "AWS::SQS::Queue": { Ref: `${queuesUrl}/${ACCOUNT}/${named(80)}`, Arn: arn("sqs", named(80)) },
    "AWS::SNS::Topic": { Ref: arn("sns", named(256)) },
    "AWS::SecretsManager::Secret": { Ref: arn("secretsmanager", `secret:${id}-1a2B3c4D5e6F-1a2B3c`) },
    "AWS::ApiGatewayV2::Api": { Ref: "a1b2c3d4e5" },
    "AWS::CloudFront::Distribution": { DomainName: "compset.test" },
  }[type];
}

/** A template with its references filled in. Whatever has no name of its own goes by its logical id. */
export function readStack(template, { stackName = "Compset", queuesUrl = `https://sqs.${REGION}.amazonaws.com` } = {}) {
  const ids = Object.keys(template.Resources);
  const attributes = Object.fromEntries(
    ids.map((id) => [id, attributesOf(id, template.Resources[id].Type, { stackName, queuesUrl }) ?? {}]),
  );
  const pseudo = {
    "AWS::AccountId": ACCOUNT,
    "AWS::Region": REGION,
    "AWS::Partition": "aws",
    "AWS::URLSuffix": "amazonaws.com",
    "AWS::StackName": stackName,
    "AWS::StackId": `arn:aws:cloudformation:${REGION}:${ACCOUNT}:stack/${stackName}/1c2fa620-982a-11e3-aff7-50e2416294e0`,
  };

  function resolve(value) {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== "object") return value;
    const { Ref, "Fn::GetAtt": getAtt, "Fn::Join": joined, "Fn::Select": select, "Fn::Split": split } = value;
    if (Ref) return pseudo[Ref] ?? attributes[Ref].Ref ?? Ref;
    if (getAtt) return attributes[getAtt[0]][getAtt[1]] ?? getAtt[0];
    if (select) return resolve(select[1])[select[0]];
    if (split) return resolve(split[1]).split(split[0]);
    if (joined) return resolve(joined[1]).join(joined[0]);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, resolve(member)]));
  }

  const all = (type: string) =>
    ids
      .filter((id) => template.Resources[id].Type === `AWS::${type}`)
      .map((id) => {
        const { Properties = {}, Metadata } = template.Resources[id];
        return { ...resolve(Properties), ...attributes[id], id, Metadata };
      });
  const policyOf = (role: string): Statement[] =>
    all("IAM::Policy")
      .filter(({ Roles }) => Roles.includes(role))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);

  /** Compset's own, each with all that the template says of it. */
  function functions() {
    const integrations = all("ApiGatewayV2::Integration");
    const routes = all("ApiGatewayV2::Route");
    return all("Lambda::Function")
      .filter(({ Runtime }) => Runtime.startsWith("nodejs"))
      .map((lambda) => {
        const integration = integrations.find(({ IntegrationUri }) => IntegrationUri === lambda.id);
        const mapping = all("Lambda::EventSourceMapping").find(({ FunctionName }) => FunctionName === lambda.id);
        return {
          ...lambda,
          name: lambda.Metadata["aws:cdk:path"].split("/").at(-3),
          environment: lambda.Environment.Variables,
          policy: policyOf(lambda.Role),
          routes: routes.filter(({ Target }) => Target === `integrations/${integration?.id}`).map((r) => r.RouteKey),
          permissions: all("Lambda::Permission").filter(({ FunctionName }) => FunctionName === lambda.id),
          layer: all("Lambda::LayerVersion").find(({ id }) => lambda.Layers?.includes(id))?.Metadata["aws:asset:path"],
          mapping,
          queue: all("SQS::Queue").find(({ Arn }) => Arn === mapping?.EventSourceArn),
          schedule: all("Scheduler::Schedule").find(({ Target }) => Target.Arn === lambda.id),
        };
      });
  }

  const output = (name: string) => resolve(template.Outputs[name].Value);
  const outputs = () => Object.fromEntries(Object.keys(template.Outputs).map((name) => [name, output(name)]));
  return { attributes, all, policyOf, functions, output, outputs };
}

export type StackView = ReturnType<typeof readStack>;
export type FunctionView = ReturnType<StackView["functions"]>[number];
