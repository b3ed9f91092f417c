import { rm } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DynamoDBClient, ScanCommand } from "@aws-sdk/client-dynamodb";
import { S3Client } from "@aws-sdk/client-s3";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { SNSClient } from "@aws-sdk/client-sns";
import { PurgeQueueCommand, SQSClient } from "@aws-sdk/client-sqs";
import { remoteConnection } from "../../../lib/clients/api-client/client.ts";
import { consumerOf } from "../../../lib/hosts/topology/functions.ts";
import { s3Store } from "../../../lib/platform/aws/s3-store.ts";
import { QUEUE_NAMES } from "../../../lib/platform/queues.ts";
import { TestClient } from "../../support/client.ts";
import { temporaryFolder } from "../../support/service.ts";
import { type Lambda, prepareRuntime, startLambda } from "./lambda.ts";
import { assumeRole, forwardEvents, provision } from "./provision.ts";
import { startRecorder } from "./recorder.ts";
import { startMinio, startMoto } from "./servers.ts";
import { readStack, synthesise } from "./template.ts";
import { listen, ownerOf } from "./tools.ts";
import { queuePoller, startGateway } from "./triggers.ts";

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

/** The synthesised stack, running on loopback. Messages move only when a test delivers them. */
export async function deploy(onEnd: (close: () => unknown) => void) {
  const kept = <Part extends { close(): unknown }>(part: Part) => {
    onEnd(part.close);
    return part;
  };
  const folder = await temporaryFolder();
  onEnd(() => rm(folder, { recursive: true, force: true }));

  const events = await listen(async (request, response) => {
    const { Records } = JSON.parse((await text(request)) || "{}");
    if (Records) await forwardEvents(stack, owner.sqs, Records[0].s3.bucket.name, { Records });
    response.end();
  }).then(kept);
  const [{ out, template }, minio, moto, runtime] = await Promise.all([
    synthesise(folder),
    startMinio(folder, events.url).then(kept),
    startMoto(folder).then(kept),
    prepareRuntime(folder),
  ]);
  const recorder = kept(await startRecorder({ minio: minio.url, moto: moto.url }));
  const stack = readStack(template, { queuesUrl: recorder.url });
  const owner = {
    s3: new S3Client(ownerOf(minio.url)),
    dynamo: new DynamoDBClient(ownerOf(moto.url)),
    sqs: new SQSClient(ownerOf(moto.url)),
    sns: new SNSClient(ownerOf(moto.url)),
    secrets: new SecretsManagerClient(ownerOf(moto.url)),
  };
  await provision(stack, owner);

  const output: string[] = [];
  let linesSeen = 0;
  const lambdas: Record<string, Lambda> = {};
  const pollers = {};
  await Promise.all(
    stack.functions().map(async (view) => {
      const credentials = await assumeRole(minio.url, view.policy);
      recorder.callers.set(credentials.accessKeyId, { name: view.name, credentials });
      lambdas[view.name] = kept(await startLambda(view, { out, runtime, endpoint: recorder.url, credentials, output }));
      recorder.functions.set(view.id, lambdas[view.name].invoke);
      if (view.queue) pollers[view.name] = await queuePoller(lambdas[view.name], recorder.url, owner.sqs);
    }),
  );
  const gateway = kept(await startGateway(Object.values(lambdas)));
  const tokenIn = async (name: string) =>
    (await owner.secrets.send(new GetSecretValueCommand({ SecretId: stack.output(name) }))).SecretString;
  const tokens = { admin: await tokenIn("AdminTokenSecret"), read: await tokenIn("ReadTokenSecret") };
  const clientWith = (token: string) => new TestClient(remoteConnection({ url: gateway.url, token }));
  const { environment } = lambdas.markets;
  const uploads = s3Store(owner.s3, stack.output("UploadsBucket"));
  const data = s3Store(owner.s3, environment.COMPSET_DATA_BUCKET);

  /** Delivers messages until none is due. */
  async function deliver({ only = QUEUE_NAMES, ...options } = {}) {
    for (let isBusy = true; isBusy; ) {
      isBusy = false;
      for (const queue of only) while (await pollers[consumerOf(queue)](options)) isBusy = true;
    }
  }

  /** Keeps delivering, for events and delayed messages come when they will. */
  async function deliverUntil(isOver: () => unknown, options = {}) {
    const giveUpAt = Date.now() + 100_000;
    for (await deliver(options); !(await isOver()); await deliver(options)) {
      if (Date.now() > giveUpAt) throw new Error(`It never came to pass: ${isOver}`);
      await sleep(250);
    }
  }

  return {
    folder,
    url: gateway.url,
    motoConfig: ownerOf(moto.url),
    minio,
    stack,
    owner,
    recorder,
    lambdas,
    environment,
    output,
    tokens,
    clientWith,
    client: clientWith(tokens.admin),
    uploads,
    data,
    deliver,
    deliverUntil,
    async deliverDuring<Result>(work: Promise<Result>, options = {}) {
      let isOver = false;
      Promise.allSettled([work]).then(() => {
        isOver = true;
      });
      await deliverUntil(() => isOver, options);
      return work;
    },
    lose: (queue) => owner.sqs.send(new PurgeQueueCommand({ QueueUrl: lambdas[consumerOf(queue)].queue.Ref })),
    tick: (name: "scheduler" | "housekeeper", laterMs = 0) => lambdas[name].invoke({}, laterMs),
    /** The messages of the errors logged since it was last asked. */
    takeErrors() {
      const errors = output.slice(linesSeen).filter((line) => line.includes('"level":"ERROR"'));
      linesSeen = output.length;
      return errors
        .map((line) => JSON.parse(line))
        .map(({ message, error }) => (error ? `${message}: ${error}` : message));
    },
    /** The keys of all files and records. */
    async stored() {
      const { Items } = await owner.dynamo.send(new ScanCommand({ TableName: environment.COMPSET_TABLE }));
      const files = [...(await uploads.list("")), ...(await data.list(""))];
      return [...Items.map(({ pk, sk }) => `${pk.S} ${sk.S}`), ...files.map(({ key }) => key)];
    },
  };
}

export type Deployment = Awaited<ReturnType<typeof deploy>>;
