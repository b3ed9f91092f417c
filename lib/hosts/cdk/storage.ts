import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { AttributeType, BillingMode, Table, TableEncryption } from "aws-cdk-lib/aws-dynamodb";
import { BlockPublicAccess, Bucket, BucketEncryption, type BucketProps, HttpMethods } from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import { except } from "./exceptions.ts";
import type { CompsetProps } from "./props.ts";

/** Data outlives the stack, but a first deployment that fails has none to keep. */
const KEEP = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;

const PRIVATE_BUCKET: BucketProps = {
  blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
  encryption: BucketEncryption.S3_MANAGED,
  enforceSSL: true,
  removalPolicy: KEEP,
};

/** For a bucket that fills during the deployment itself. A rollback would try to delete it, and fail on its files. */
export const FILLED_BUCKET: BucketProps = { ...PRIVATE_BUCKET, removalPolicy: RemovalPolicy.RETAIN };

export class Storage extends Construct {
  readonly uploads: Bucket;
  readonly data: Bucket;
  readonly table: Table;
  readonly accessLogs: Bucket;

  constructor(scope: Construct, id: string, { encryptionKey }: CompsetProps) {
    super(scope, id);
    // S3 delivers access logs only to a bucket under its own keys.
    this.accessLogs = new Bucket(this, "AccessLogs", {
      ...FILLED_BUCKET,
      lifecycleRules: [{ expiration: Duration.days(30) }],
    });
    except(this.accessLogs, { S1: "This is the bucket that holds the access logs." });

    // Unversioned, so that deleting a market deletes it.
    const bucket = (name: string, props?: BucketProps): Bucket =>
      new Bucket(this, name, {
        ...PRIVATE_BUCKET,
        ...(encryptionKey && { encryption: BucketEncryption.KMS, encryptionKey, bucketKeyEnabled: true }),
        serverAccessLogsBucket: this.accessLogs,
        serverAccessLogsPrefix: `${name.toLowerCase()}/`,
        // A transfer that was broken off holds up its market's build until it is gone.
        lifecycleRules: [{ abortIncompleteMultipartUploadAfter: Duration.days(1) }],
        ...props,
      });
    this.data = bucket("Data");
    // The signature authorises an upload, not the origin. Naming the app's origin would make a cycle, since the
    // app's content security policy names this bucket.
    this.uploads = bucket("Uploads", {
      cors: [{ allowedMethods: [HttpMethods.PUT], allowedOrigins: ["*"], allowedHeaders: ["*"], maxAge: 3600 }],
    });

    this.table = new Table(this, "Table", {
      partitionKey: { name: "pk", type: AttributeType.STRING },
      sortKey: { name: "sk", type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      ...(encryptionKey && { encryption: TableEncryption.CUSTOMER_MANAGED, encryptionKey }),
      removalPolicy: KEEP,
    });
  }
}
