import { Aws, Duration } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  type IMetric,
  Metric,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import { Construct } from "constructs";
import { METRICS_NAMESPACE, type Metric as MetricName } from "../../platform/platform.ts";
import { QUEUE_NAMES } from "../../platform/queues.ts";
import { FUNCTION_NAMES, FUNCTIONS, type FunctionName } from "../topology/functions.ts";
import type { CompsetProps } from "./props.ts";
import type { Queues } from "./queues.ts";

interface AlarmsProps extends CompsetProps {
  api: HttpApi;
  queues: Queues;
  functions: Record<FunctionName, IFunction>;
}

const period = Duration.minutes(5);

const ownMetric = (metricName: MetricName): Metric =>
  new Metric({
    namespace: METRICS_NAMESPACE,
    metricName,
    dimensionsMap: { service: Aws.STACK_NAME },
    statistic: "Sum",
    period,
  });

/** Each has an entry in docs/guides/deploy.md. */
export class Alarms extends Construct {
  readonly topic: Topic;

  constructor(scope: Construct, id: string, { api, queues, functions, alarmEmail, encryptionKey }: AlarmsProps) {
    super(scope, id);
    // CloudWatch cannot publish to a topic under AWS's own key, so without a company's key it has none.
    this.topic = new Topic(this, "Topic", { enforceSSL: true, masterKey: encryptionKey });
    // The policy that demands TLS replaces the default one, which let the account's alarms publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal("cloudwatch.amazonaws.com")],
        actions: ["sns:Publish"],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { "aws:SourceAccount": Aws.ACCOUNT_ID } },
      }),
    );
    if (alarmEmail) this.topic.addSubscription(new EmailSubscription(alarmEmail));

    for (const name of QUEUE_NAMES) {
      const waiting = queues.deadLetters[name].metricApproximateNumberOfMessagesVisible({ period });
      this.#add(`DeadLetters-${name}`, waiting, `Messages of the queue ${name} have failed every attempt.`);
    }
    this.#add("FailedBuilds", ownMetric("BuildsFailed"), "An upload has failed. Its market's status says why.");
    this.#add("FailedRuns", ownMetric("WatchRunsFailed"), "A watch's run has failed. Its history says why.");
    this.#add("OverdueWatches", ownMetric("WatchesOverdue"), "A watch is long past its time.");
    this.#add("ApiErrors", api.metricServerError({ period, statistic: "Sum" }), "The API is answering with 5xx.", {
      threshold: 5,
    });
    for (const name of FUNCTION_NAMES) {
      const lambda = functions[name];
      // A throttled call counts as neither an invocation nor an error.
      this.#add(`Throttles-${name}`, lambda.metricThrottles({ period }), `Lambda has no concurrency left for ${name}.`);
      if (!("everyMinutes" in FUNCTIONS[name].trigger)) continue;
      this.#add(`Errors-${name}`, lambda.metricErrors({ period }), `The function ${name} keeps failing.`, {
        threshold: 3,
      });
      // A function that is not called reports nothing, not zero.
      this.#add(`Silent-${name}`, lambda.metricInvocations({ period }), `The function ${name} has stopped running.`, {
        comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
        treatMissingData: TreatMissingData.BREACHING,
        evaluationPeriods: 3,
      });
    }
  }

  #add(id: string, metric: IMetric, meaning: string, rules?: Partial<AlarmProps>): void {
    new Alarm(this, id, {
      metric,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      alarmDescription: `${meaning} See the runbook in Compset's docs/guides/deploy.md.`,
      ...rules,
    }).addAlarmAction(new SnsAction(this.topic));
  }
}
