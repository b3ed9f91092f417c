import { CfnOutput, Stack, type StackProps } from "aws-cdk-lib";
import type { Construct } from "constructs";
import { FUNCTION_NAMES } from "../topology/functions.ts";
import { logOutput } from "../topology/log-output.ts";
import { Compset } from "./compset.ts";
import type { CompsetProps } from "./props.ts";

/** Compset in a stack of its own, with what users need as outputs. */
export class CompsetStack extends Stack {
  readonly compset: Compset;

  constructor(
    scope: Construct,
    id: string,
    props: StackProps & { compset?: CompsetProps | ((stack: Stack) => CompsetProps) } = {},
  ) {
    super(scope, id, { description: "Compset: competitor intelligence", ...props });
    this.compset = new Compset(
      this,
      "Compset",
      typeof props.compset === "function" ? props.compset(this) : props.compset,
    );
    const { url, uploadsBucket, tokens, alarmTopic, logGroups } = this.compset;
    const outputs = {
      Url: url,
      UploadsBucket: uploadsBucket.bucketName,
      AdminTokenSecret: tokens.admin?.secretArn,
      ReadTokenSecret: tokens.read?.secretArn,
      AlarmTopic: alarmTopic.topicArn,
      ...Object.fromEntries(FUNCTION_NAMES.map((name) => [logOutput(name), logGroups[name].logGroupName])),
    };
    for (const [name, value] of Object.entries(outputs)) if (value) new CfnOutput(this, name, { value });
  }
}
