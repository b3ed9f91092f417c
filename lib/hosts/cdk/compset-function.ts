import { Aws, Duration, Size } from "aws-cdk-lib";
import type { ISecurityGroup } from "aws-cdk-lib/aws-ec2";
import { Effect, ManagedPolicy, PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import {
  Architecture,
  Code,
  type ILayerVersion,
  Function as LambdaFunction,
  RecursiveLoop,
  Runtime,
} from "aws-cdk-lib/aws-lambda";
import { Schedule, ScheduleExpression } from "aws-cdk-lib/aws-scheduler";
import { LambdaInvoke } from "aws-cdk-lib/aws-scheduler-targets";
import { Construct } from "constructs";
import { inPackage } from "../../platform/package-root.ts";
import type { QueueName } from "../../platform/queues.ts";
import type { Environment } from "../../platform/settings.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import { except } from "./exceptions.ts";
import { browserLayers, MODEL_FOLDER } from "./layers.ts";
import { logGroup } from "./log-group.ts";
import { type Resources, statementsFor } from "./permissions.ts";
import type { CompsetProps } from "./props.ts";

interface CompsetFunctionProps extends CompsetProps {
  resources: Resources;
  environment: Environment;
  securityGroup?: ISecurityGroup;
  model: ILayerVersion;
}

/** Lambda's own calls for a VPC carry no such key, so this binds only the code that runs in the function. */
const NO_EC2_FROM_CODE = new PolicyStatement({
  effect: Effect.DENY,
  actions: ["ec2:*"],
  resources: ["*"],
  conditions: { Null: { "lambda:SourceFunctionArn": "false" } },
});

/** Each call of these functions may be waiting for a browser of its own. */
const BROWSER_CALLERS = Object.values(FUNCTIONS).filter(({ access }) => access.render).length;

/** One function of the topology, with its own role, log and trigger. */
export class CompsetFunction extends Construct {
  readonly lambda: LambdaFunction;

  constructor(scope: Construct, name: FunctionName, props: CompsetFunctionProps) {
    super(scope, name);
    const spec = FUNCTIONS[name];
    const { trigger, runsBrowser, runsModel } = spec;
    const { COMPSET_ALLOW_HOSTS } = props.environment;
    const environment = runsBrowser ? { COMPSET_ALLOW_HOSTS } : props.environment;
    const logs = logGroup(this, props);

    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    logs.grantWrite(role);
    for (const statement of statementsFor(spec, props.resources)) role.addToPolicy(statement);
    except(role, {
      IAM5: "Wildcards stand only for the objects in the folders that this function declares, and for the e-mail topics.",
    });
    if (props.vpc) {
      role.addManagedPolicy(ManagedPolicy.fromAwsManagedPolicyName("service-role/AWSLambdaVPCAccessExecutionRole"));
      except(role, { IAM4: "Lambda needs AWS's policy to make network interfaces in a VPC." });
      if (runsBrowser) role.addToPolicy(NO_EC2_FROM_CODE);
    }

    this.lambda = new LambdaFunction(this, "Function", {
      description: spec.description,
      code: Code.fromAsset(inPackage("dist", "lambda", name)),
      handler: "index.handler",
      runtime: Runtime.NODEJS_24_X,
      // The Chromium that is published for Lambda is built for x86 alone, and ONNX Runtime has aborted on Lambda's arm64.
      architecture: runsBrowser || runsModel ? Architecture.X86_64 : Architecture.ARM_64,
      layers: runsBrowser ? browserLayers(this) : runsModel ? [props.model] : undefined,
      // Chromium unpacks itself into 220 MB of /tmp, and keeps its profile and its shared memory there.
      ephemeralStorageSize: runsBrowser ? Size.gibibytes(1) : undefined,
      memorySize: Math.min(spec.memoryMb, props.maxMemoryMb ?? Infinity),
      timeout: Duration.seconds(spec.timeoutSeconds),
      // A call of the browser carries on the chain of the crawl that makes it.
      recursiveLoop: spec.requeuesItself || runsBrowser ? RecursiveLoop.ALLOW : undefined,
      reservedConcurrentExecutions:
        props.reservedConcurrency && props.reservedConcurrency * (runsBrowser ? BROWSER_CALLERS : 1),
      // The next tick is the retry. Lambda would keep throttled ticks for six hours, and then run them all at once.
      ...("everyMinutes" in trigger && { retryAttempts: 0, maxEventAge: Duration.minutes(trigger.everyMinutes) }),
      environment: {
        ...environment,
        ...(runsModel && { COMPSET_MODEL_DIR: MODEL_FOLDER }),
        POWERTOOLS_SERVICE_NAME: Aws.STACK_NAME,
      },
      role,
      logGroup: logs,
      vpc: props.vpc,
      vpcSubnets: props.vpcSubnets,
      securityGroups: props.securityGroup && [props.securityGroup],
    });
    except(this.lambda, { L1: "The runtime is pinned to the Node release that the bundles are tested on." });

    if ("queue" in trigger) {
      this.lambda.addEventSourceMapping("Queue", {
        eventSourceArn: props.resources.queues.byName[trigger.queue as QueueName].queueArn,
        // One message can take the function's whole time.
        batchSize: 1,
        reportBatchItemFailures: true,
        maxConcurrency: Math.min(
          spec.concurrency ?? 10,
          props.maxConcurrency ?? Infinity,
          props.reservedConcurrency ?? Infinity,
        ),
      });
    } else if ("everyMinutes" in trigger) {
      const schedulerRole = new Role(this, "SchedulerRole", {
        assumedBy: new ServicePrincipal("scheduler.amazonaws.com", {
          conditions: { StringEquals: { "aws:SourceAccount": Aws.ACCOUNT_ID } },
        }),
      });
      except(schedulerRole, { IAM5: "The wildcard stands for the versions of this one function." });
      new Schedule(this, "Schedule", {
        schedule: ScheduleExpression.rate(Duration.minutes(trigger.everyMinutes)),
        target: new LambdaInvoke(this.lambda, { role: schedulerRole, retryAttempts: 0 }),
      });
    }
  }
}
