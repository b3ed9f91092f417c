import { RemovalPolicy } from "aws-cdk-lib";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import type { Construct } from "constructs";
import type { CompsetProps } from "./props.ts";

export function logGroup(scope: Construct, { logRetention, encryptionKey }: CompsetProps): LogGroup {
  return new LogGroup(scope, "Logs", {
    retention: logRetention ?? RetentionDays.ONE_MONTH,
    encryptionKey,
    removalPolicy: RemovalPolicy.DESTROY,
  });
}
