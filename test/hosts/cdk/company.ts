import type { Stack } from "aws-cdk-lib";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import { Vpc } from "aws-cdk-lib/aws-ec2";
import { ManagedPolicy } from "aws-cdk-lib/aws-iam";
import { Key } from "aws-cdk-lib/aws-kms";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { except } from "../../../lib/hosts/cdk/exceptions.ts";
import type { CompsetProps } from "../../../lib/hosts/cdk/index.ts";

export const BOUNDARY = "arn:aws:iam::111122223333:policy/boundary";
export const WEB_ACL = "arn:aws:wafv2:us-east-1:111122223333:global/webacl/company/1";
const CERTIFICATE = "arn:aws:acm:us-east-1:111122223333:certificate/1";

function theirVpc(scope: Stack): Vpc {
  const vpc = new Vpc(scope, "Vpc");
  except(vpc, { VPC7: "Flow logs are the company's own affair." });
  return vpc;
}

/** All the options that company accounts demand, at once. */
export const companyOptions = (scope: Stack): CompsetProps => ({
  encryptionKey: new Key(scope, "Key", { enableKeyRotation: true }),
  vpc: theirVpc(scope),
  permissionsBoundary: ManagedPolicy.fromManagedPolicyArn(scope, "Boundary", BOUNDARY),
  domain: { name: "compset.example.com", certificate: Certificate.fromCertificateArn(scope, "Tls", CERTIFICATE) },
  webAclArn: WEB_ACL,
  reservedConcurrency: 3,
  smtp: { secret: Secret.fromSecretNameV2(scope, "Smtp", "mail"), from: "compset@example.com" },
  maxMemoryMb: 1024,
  jwt: { issuer: "https://login.example.com", audience: ["compset"], admin: { claim: "groups", value: "pricing" } },
  alarmEmail: "operations@example.com",
});
