import type { ICertificate } from "aws-cdk-lib/aws-certificatemanager";
import type { IVpc, SubnetSelection } from "aws-cdk-lib/aws-ec2";
import type { IManagedPolicy } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";

export interface JwtIssuer {
  /** The issuer's address, from which API Gateway fetches its keys. */
  issuer: string;
  audience: string[];
  /** Callers whose JWT has this value in this claim are admins. All others may only read. */
  admin: { claim: string; value: string };
}

export interface CompsetProps {
  /** Encrypts the buckets, the table, the queues, the topics, the tokens and the logs. By default AWS's keys do. */
  encryptionKey?: IKey;
  /** Runs the functions in this VPC. Its subnets need a way to AWS's services, and to the web for crawls. */
  vpc?: IVpc;
  vpcSubnets?: SubnetSelection;
  /** Set on every role, those of the CDK's own helpers included. */
  permissionsBoundary?: IManagedPolicy;
  /** The certificate must be in us-east-1. Point the name at `distribution` yourself. */
  domain?: { name: string; certificate: ICertificate };
  /** A web ACL of scope CLOUDFRONT. The API then refuses requests that go round CloudFront. */
  webAclArn?: string;
  /** False leaves out the web app, for an account that may not use CloudFront yet. `url` is then the API's own. */
  cloudFront?: boolean;
  /** Caps the calls at once of each function that reads a queue, and reserves nothing. At least 2. */
  maxConcurrency?: number;
  /** Reserves this concurrency for every function, and so caps the API's too. At least 2. */
  reservedConcurrency?: number;
  /** For an account that is held to less memory than the functions ask for. */
  maxMemoryMb?: number;
  /** In the place of the two generated tokens. */
  jwt?: JwtIssuer;
  /** Sends alerts' e-mail through your own server in place of SNS. The secret holds `smtp://user:password@host:port`. */
  smtp?: { secret: ISecret; from?: string };
  /** Receives the alarms. */
  alarmEmail?: string;
  /** Private hosts that the crawler and alerts may reach, as `host` or `host:port`. */
  allowHosts?: string[];
  /** Requests a second for the whole API. Default: 100, in bursts of up to twice that. */
  requestsPerSecond?: number;
  /** Default: one month. */
  logRetention?: RetentionDays;
}
