import { CreateTableCommand } from "@aws-sdk/client-dynamodb";
import { CreateBucketCommand, PutBucketNotificationConfigurationCommand, S3Client } from "@aws-sdk/client-s3";
import { CreateSecretCommand, GetRandomPasswordCommand } from "@aws-sdk/client-secrets-manager";
import { CreateTopicCommand } from "@aws-sdk/client-sns";
import { CreateQueueCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import type { Statement } from "./policy.ts";
import { MINIO_EVENTS_ARN } from "./servers.ts";
import type { StackView } from "./template.ts";
import { ownerOf } from "./tools.ts";

const nameIn = (arn: string) => arn.split(":").at(-1);

/** Hands MinIO's events to the queue that the template names for their bucket. */
export async function forwardEvents(stack: StackView, sqs, bucket: string, message: object) {
  const { NotificationConfiguration } = stack.all("S3::Bucket").find(({ Ref }) => Ref === bucket);
  const queue = stack
    .all("SQS::Queue")
    .find(({ Arn }) => Arn === NotificationConfiguration.QueueConfigurations[0].Queue);
  await sqs.send(new SendMessageCommand({ QueueUrl: queue.Ref, MessageBody: JSON.stringify(message) }));
}

async function createBucket(stack: StackView, { s3, sqs }, { Ref: Bucket, NotificationConfiguration }) {
  await s3.send(new CreateBucketCommand({ Bucket }));
  if (!NotificationConfiguration) return;
  const QueueConfigurations = NotificationConfiguration.QueueConfigurations.map(({ Event, Filter }) => ({
    QueueArn: MINIO_EVENTS_ARN,
    Events: [Event],
    Filter: { Key: { FilterRules: Filter.S3Key.Rules } },
  }));
  await s3.send(
    new PutBucketNotificationConfigurationCommand({ Bucket, NotificationConfiguration: { QueueConfigurations } }),
  );
  // S3 checks a destination in this way, and MinIO does not.
  await forwardEvents(stack, sqs, Bucket, { Service: "Amazon S3", Event: "s3:TestEvent", Bucket });
}

/** Makes the template's queues, table, topics, secrets and buckets. */
export async function provision(stack: StackView, owner) {
  // The template lists each dead-letter queue before the queue that names it.
  for (const { Arn, VisibilityTimeout = 30, RedrivePolicy } of stack.all("SQS::Queue")) {
    const Attributes = { VisibilityTimeout: String(VisibilityTimeout), RedrivePolicy: JSON.stringify(RedrivePolicy) };
    await owner.sqs.send(new CreateQueueCommand({ QueueName: nameIn(Arn), Attributes }));
  }
  for (const { Ref: TableName, AttributeDefinitions, KeySchema, BillingMode } of stack.all("DynamoDB::Table")) {
    await owner.dynamo.send(new CreateTableCommand({ TableName, AttributeDefinitions, KeySchema, BillingMode }));
  }
  for (const { Ref } of stack.all("SNS::Topic")) await owner.sns.send(new CreateTopicCommand({ Name: nameIn(Ref) }));
  for (const { id, GenerateSecretString } of stack.all("SecretsManager::Secret")) {
    const { RandomPassword } = await owner.secrets.send(new GetRandomPasswordCommand(GenerateSecretString));
    const { ARN } = await owner.secrets.send(new CreateSecretCommand({ Name: id, SecretString: RandomPassword }));
    stack.attributes[id].Ref = ARN;
  }
  for (const bucket of stack.all("S3::Bucket")) await createBucket(stack, owner, bucket);
}

/** Temporary credentials, as Lambda gives. MinIO holds them to the role's S3 statements. */
export async function assumeRole(minioUrl: string, policy: Statement[]) {
  const Statement = policy.filter(({ Action }) => String(Action).startsWith("s3:"));
  const Policy = JSON.stringify({ Version: "2012-10-17", Statement });
  const body = String(new URLSearchParams({ Action: "AssumeRole", Version: "2011-06-15", Policy }));
  const { host, hostname, protocol } = new URL(minioUrl);
  const signer = await new S3Client(ownerOf(minioUrl)).config.signer();
  const unsigned = { host, "content-type": "application/x-www-form-urlencoded" };
  const request = { method: "POST", protocol, hostname, path: "/", headers: unsigned, body };
  const { headers } = await signer.sign(request, { signingService: "sts" });
  const reply = await (await fetch(minioUrl, { method: "POST", headers, body })).text();
  const [accessKeyId, secretAccessKey, sessionToken] = ["AccessKeyId", "SecretAccessKey", "SessionToken"].map(
    (name) => new RegExp(`<${name}>(.+)</${name}>`).exec(reply)?.[1],
  );
  if (!sessionToken) throw new Error(`MinIO refused the role: ${reply}`);
  return { accessKeyId, secretAccessKey, sessionToken };
}
