import { ListObjectsV2Command, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { ReceiveMessageCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { FUNCTION_NAMES } from "../../../lib/hosts/topology/functions.ts";
import { assistantJourney, checkJourney } from "./check-journey.ts";
import { type Deployment, deploy } from "./deployment.ts";
import { beginSync, housekeeping, uploadJourney } from "./market-journeys.ts";
import { allows, unusedGrants } from "./policy.ts";
import { renderingJourney } from "./rendering-journey.ts";
import { ownerOf } from "./tools.ts";
import { watchJourney } from "./watch-journeys.ts";

// One deployment serves every test, in order: the last ones judge the calls that the others caused.
let aws: Deployment;
let finishSync: () => Promise<void>;
const closers: (() => unknown)[] = [];

beforeAll(async () => {
  aws = await deploy((close) => closers.unshift(close));
  finishSync = await beginSync(aws);
}, 400_000);

afterAll(async () => {
  for (const close of closers) await close();
});

afterEach(() => {
  const wasBroken = aws.recorder.breaks !== undefined;
  aws.recorder.breaks = undefined;
  const errors = aws.takeErrors();
  if (!wasBroken) expect(errors).toEqual([]);
});

describe("markets", () => uploadJourney(() => aws));
describe("watches", () => watchJourney(() => aws));
describe("rendering", () => renderingJourney(() => aws));
describe("an assistant", () => assistantJourney(() => aws));
describe("the check of a deployment", () => checkJourney(() => aws));
describe("files synced by hand", () => {
  it("are waited for in any order, and built after a quiet minute", () => finishSync());
});
describe("the housekeeper", () => housekeeping(() => aws));

describe("operations", () => {
  it("moves a message that fails every attempt to its dead-letter queue", async () => {
    const { sqs } = aws.owner;
    const queues = Object.values(aws.lambdas).flatMap(({ queue }) => queue ?? []);
    for (const { Ref } of queues) await sqs.send(new SendMessageCommand({ QueueUrl: Ref, MessageBody: "{" }));
    await aws.deliver({ hurry: true });
    for (const { RedrivePolicy } of queues) {
      const { Ref } = aws.stack.all("SQS::Queue").find(({ Arn }) => Arn === RedrivePolicy.deadLetterTargetArn);
      expect((await sqs.send(new ReceiveMessageCommand({ QueueUrl: Ref }))).Messages).toMatchObject([{ Body: "{" }]);
    }
    const attempts = queues.reduce((sum, { RedrivePolicy }) => sum + RedrivePolicy.maxReceiveCount, 0);
    expect(aws.takeErrors()).toHaveLength(attempts);
  });

  it("has run every function within its memory, and prints what each start took", () => {
    const lambdas = Object.values(aws.lambdas);
    console.table(Object.fromEntries(lambdas.map(({ name, usage }) => [name, usage])));
    expect(
      lambdas.filter(({ usage, MemorySize }) => usage.firstCallMs === undefined || usage.peakMb > MemorySize),
    ).toEqual([]);
  });

  it("logs JSON lines alone, without a token or a secret", () => {
    expect(aws.output.filter((line) => !line.startsWith("{"))).toEqual([]);
    const secrets = [...Object.values(aws.tokens), "made-up secret", "X-Amz-Signature"];
    expect(aws.output.filter((line) => secrets.some((secret) => line.includes(secret)))).toEqual([]);
  });

  it("writes the very metrics that the alarms watch", () => {
    const written = aws.output
      .map((line) => JSON.parse(line))
      .flatMap((line) =>
        (line._aws?.CloudWatchMetrics ?? []).map(({ Namespace, Dimensions, Metrics }) => ({
          Namespace,
          MetricName: Metrics[0].Name,
          Dimensions: Dimensions[0].map((Name) => ({ Name, Value: line[Name] })),
        })),
      );
    const alarms = aws.stack.all("CloudWatch::Alarm").filter(({ Namespace }) => !Namespace.startsWith("AWS/"));
    expect(alarms).not.toEqual([]);
    for (const { Namespace, MetricName, Dimensions } of alarms) {
      expect(written).toContainEqual({ Namespace, MetricName, Dimensions });
    }
  });
});

describe("roles", () => {
  const callsOf = (name: string) => aws.recorder.calls.filter(({ caller }) => caller === name);

  it("are enforced by MinIO too", async () => {
    const as = (name: string) =>
      new S3Client({ ...ownerOf(aws.minio.url), credentials: aws.lambdas[name].credentials });
    const Bucket = aws.environment.COMPSET_DATA_BUCKET;
    const denied = { name: "AccessDenied" };
    const write = new PutObjectCommand({ Bucket, Key: "markets/paper/x", Body: "x" });
    await expect(as("top-k").send(write)).rejects.toMatchObject(denied);
    const list = new ListObjectsV2Command({ Bucket, Prefix: "watches/" });
    await expect(as("housekeeper").send(list)).rejects.toMatchObject(denied);
  });

  it("made every call that was recorded, and the render function none", () => {
    expect(new Set(aws.recorder.calls.map(({ caller }) => caller))).toEqual(
      new Set(FUNCTION_NAMES.filter((name) => name !== "render")),
    );
  });

  it.each(FUNCTION_NAMES)("%s may make each of its calls", (name) => {
    expect(callsOf(name).filter((call) => !allows(aws.lambdas[name].policy, call))).toEqual([]);
  });

  it.each(FUNCTION_NAMES)("%s has used all that it is granted, but for the log that Lambda writes", (name) => {
    const { policy, LoggingConfig } = aws.lambdas[name];
    const logging = ["logs:CreateLogStream", "logs:PutLogEvents"];
    expect(unusedGrants(policy, callsOf(name))).toEqual(
      logging.map((Action) => ({ Effect: "Allow", Action, Resource: LoggingConfig.LogGroup })),
    );
  });
});
