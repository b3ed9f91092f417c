import { Aws } from "aws-cdk-lib";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { QueueName } from "../../platform/queues.ts";
import type { BucketAccess, FunctionSpec, TableAccess } from "../topology/function-spec.ts";
import type { EmailCarrier } from "./email.ts";
import type { Queues } from "./queues.ts";
import type { Storage } from "./storage.ts";

export interface Resources {
  storage: Storage;
  queues: Queues;
  tokens: ISecret[];
  email: EmailCarrier;
  renderArn: string;
  encryptionKey?: IKey;
}

const TABLE_ACTIONS: Record<keyof TableAccess, string> = {
  get: "GetItem",
  list: "Query",
  put: "PutItem",
  remove: "DeleteItem",
};
const OBJECT_ACTIONS = { read: "GetObject", write: "PutObject", remove: "DeleteObject" } as const;

const allow = (actions: string[], resources: string[], conditions?: Record<string, unknown>): PolicyStatement[] =>
  actions.length > 0 && resources.length > 0 ? [new PolicyStatement({ actions, resources, conditions })] : [];

function tableStatements(tableArn: string, access: TableAccess = {}): PolicyStatement[] {
  return Object.entries(access).flatMap(([verb, partitions]) =>
    allow([`dynamodb:${TABLE_ACTIONS[verb as keyof TableAccess]}`], [tableArn], {
      "ForAllValues:StringLike": { "dynamodb:LeadingKeys": partitions },
    }),
  );
}

function bucketStatements(bucket: IBucket, access: BucketAccess = {}): PolicyStatement[] {
  const onObjects = Object.entries(OBJECT_ACTIONS).flatMap(([verb, action]) => {
    const folders = access[verb as keyof typeof OBJECT_ACTIONS] ?? [];
    return allow(
      [`s3:${action}`],
      folders.map((folder) => bucket.arnForObjects(`${folder}*`)),
    );
  });
  // A reader who may not list the bucket is told 403 for a missing key, in the place of 404.
  const listing = access.read ? undefined : { StringLike: { "s3:prefix": access.list?.map((folder) => `${folder}*`) } };
  return [
    ...onObjects,
    ...(access.read || access.list ? allow(["s3:ListBucket"], [bucket.bucketArn], listing) : []),
    ...(access.arriving ? allow(["s3:ListBucketMultipartUploads"], [bucket.bucketArn]) : []),
  ];
}

/** A function's policy, from its declared access. */
export function statementsFor({ access, trigger, runsBrowser }: FunctionSpec, resources: Resources): PolicyStatement[] {
  const { storage, queues, tokens, email, renderArn, encryptionKey } = resources;
  const queueArn = (name: string): string => queues.byName[name as QueueName].queueArn;
  const consuming = ["ReceiveMessage", "DeleteMessage", "GetQueueAttributes", "ChangeMessageVisibility"];
  const keyUsers = ["s3", "dynamodb", "sqs", "sns", "secretsmanager"].map(
    (service) => `${service}.${Aws.REGION}.amazonaws.com`,
  );
  return [
    ...tableStatements(storage.table.tableArn, access.records),
    ...bucketStatements(storage.data, access.data),
    ...bucketStatements(storage.uploads, access.uploads),
    ...allow(["sqs:SendMessage"], (access.send ?? []).map(queueArn)),
    ...allow(
      consuming.map((action) => `sqs:${action}`),
      "queue" in trigger ? [queueArn(trigger.queue)] : [],
    ),
    ...allow(["secretsmanager:GetSecretValue"], "http" in trigger ? tokens.map(({ secretArn }) => secretArn) : []),
    ...(access.email ?? [])
      .flatMap((verb) => email.grants[verb])
      .flatMap(({ actions, resource }) => allow(actions, [resource])),
    ...allow(["lambda:InvokeFunction"], access.render ? [renderArn] : []),
    ...allow(["kms:Decrypt", "kms:GenerateDataKey"], encryptionKey && !runsBrowser ? [encryptionKey.keyArn] : [], {
      StringEquals: { "kms:ViaService": keyUsers },
    }),
  ];
}

/** Lets the services that write on Compset's behalf use a company's key. An imported key needs this done by hand. */
export function shareKeyWithServices(key: IKey): void {
  const use = (services: string[], actions: string[], conditions: Record<string, unknown>): unknown =>
    key.addToResourcePolicy(
      new PolicyStatement({
        principals: services.map((service) => new ServicePrincipal(service)),
        actions,
        resources: ["*"],
        conditions,
      }),
    );
  use(["s3.amazonaws.com", "cloudwatch.amazonaws.com"], ["kms:Decrypt", "kms:GenerateDataKey*"], {
    StringEquals: { "aws:SourceAccount": Aws.ACCOUNT_ID },
  });
  use(
    [`logs.${Aws.REGION}.amazonaws.com`],
    ["kms:Encrypt", "kms:Decrypt", "kms:ReEncrypt*", "kms:GenerateDataKey*", "kms:Describe*"],
    {
      ArnLike: { "kms:EncryptionContext:aws:logs:arn": `arn:${Aws.PARTITION}:logs:${Aws.REGION}:${Aws.ACCOUNT_ID}:*` },
    },
  );
}
