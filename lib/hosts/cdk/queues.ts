import { Aws, Duration } from "aws-cdk-lib";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { Bucket, CfnBucket } from "aws-cdk-lib/aws-s3";
import { Queue, QueueEncryption, type QueueProps } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { QUEUE_NAMES, QUEUES, type QueueName } from "../../platform/queues.ts";
import { consumerOf, FUNCTIONS, UPLOAD_EVENTS } from "../topology/functions.ts";
import type { CompsetProps } from "./props.ts";

export class Queues extends Construct {
  readonly byName = {} as Record<QueueName, Queue>;
  readonly deadLetters = {} as Record<QueueName, Queue>;

  constructor(scope: Construct, id: string, { encryptionKey }: CompsetProps) {
    super(scope, id);
    const common: QueueProps = {
      enforceSSL: true,
      encryption: encryptionKey ? QueueEncryption.KMS : QueueEncryption.SQS_MANAGED,
      encryptionMasterKey: encryptionKey,
    };
    for (const name of QUEUE_NAMES) {
      this.deadLetters[name] = new Queue(this, `${name}-dead-letters`, {
        ...common,
        retentionPeriod: Duration.days(14),
      });
      this.byName[name] = new Queue(this, name, {
        ...common,
        // Lambda's advice: room for it to retry a throttled call before the message shows again.
        visibilityTimeout: Duration.seconds(6 * FUNCTIONS[consumerOf(name)].timeoutSeconds),
        deadLetterQueue: { queue: this.deadLetters[name], maxReceiveCount: QUEUES[name].attempts },
      });
    }
  }

  /** Set on the bucket itself: the CDK's usual way brings a function that may change any bucket's notifications. */
  receiveEventsOf(bucket: Bucket): void {
    const queue = this.byName[UPLOAD_EVENTS.queue];
    // The bucket must be made after this policy, so the policy can name only its account.
    const { policyDependable } = queue.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal("s3.amazonaws.com")],
        actions: ["sqs:SendMessage"],
        resources: [queue.queueArn],
        conditions: { StringEquals: { "aws:SourceAccount": Aws.ACCOUNT_ID } },
      }),
    );
    const resource = bucket.node.defaultChild as CfnBucket;
    if (policyDependable) resource.node.addDependency(policyDependable);
    resource.notificationConfiguration = {
      queueConfigurations: UPLOAD_EVENTS.prefixes.map((value) => ({
        event: "s3:ObjectCreated:*",
        queue: queue.queueArn,
        filter: { s3Key: { rules: [{ name: "prefix", value }] } },
      })),
    };
  }
}
