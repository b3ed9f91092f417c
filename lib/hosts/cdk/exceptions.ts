import { Validations } from "aws-cdk-lib";
import type { IConstruct } from "constructs";

/** Records why a construct departs from rules of cdk-nag's AWS Solutions pack. */
export function except(construct: IConstruct, reasons: Record<string, string>): void {
  for (const [rule, reason] of Object.entries(reasons)) {
    Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}
