import { Lazy, Stack } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import type { Distribution } from "aws-cdk-lib/aws-cloudfront";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import { SecurityGroup } from "aws-cdk-lib/aws-ec2";
import { PermissionsBoundary } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import type { ILogGroup } from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import { type ISecret, Secret } from "aws-cdk-lib/aws-secretsmanager";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import type { Role } from "../../platform/platform.ts";
import { QUEUE_NAMES } from "../../platform/queues.ts";
import type { Environment } from "../../platform/settings.ts";
import { FUNCTION_NAMES, type FunctionName } from "../topology/functions.ts";
import { Alarms } from "./alarms.ts";
import { CompsetFunction } from "./compset-function.ts";
import { emailCarrier } from "./email.ts";
import { except } from "./exceptions.ts";
import { Gateway } from "./gateway.ts";
import { modelLayer } from "./layers.ts";
import { shareKeyWithServices } from "./permissions.ts";
import type { CompsetProps } from "./props.ts";
import { Queues } from "./queues.ts";
import { Site } from "./site.ts";
import { Storage } from "./storage.ts";

/** `aws s3 sync` sends a small file in one piece, which nothing shows until it has arrived. */
const QUIET_SECONDS = 60;

/** All of Compset, for a CDK app. */
export class Compset extends Construct {
  /** Of the web app, and of the API under /v1. */
  readonly url: string;
  /** Empty when a JWT issuer takes their place. */
  readonly tokens: Partial<Record<Role, ISecret>>;
  readonly uploadsBucket: IBucket;
  readonly dataBucket: IBucket;
  readonly table: ITable;
  readonly api: HttpApi;
  readonly alarmTopic: ITopic;
  readonly functions = {} as Record<FunctionName, IFunction>;
  readonly logGroups = {} as Record<FunctionName, ILogGroup>;
  readonly #site?: Site;

  constructor(scope: Construct, id: string, props: CompsetProps = {}) {
    super(scope, id);
    // In an app without this flag, the bucket for access logs would have its ACLs switched on.
    this.node.setContext("@aws-cdk/aws-s3:serverAccessLogsUseBucketPolicy", true);
    const { encryptionKey, jwt, vpc, cloudFront = true } = props;
    if (Math.min(props.maxConcurrency ?? 2, props.reservedConcurrency ?? 2) < 2)
      throw new Error("maxConcurrency and reservedConcurrency must be at least 2, the least that SQS allows.");
    if (!cloudFront && (props.domain || props.webAclArn)) throw new Error("domain and webAclArn need CloudFront.");
    if (props.permissionsBoundary) PermissionsBoundary.of(this).apply(props.permissionsBoundary);
    if (encryptionKey) shareKeyWithServices(encryptionKey);

    const storage = new Storage(this, "Storage", props);
    const queues = new Queues(this, "Queues", props);
    queues.receiveEventsOf(storage.uploads);
    const email = emailCarrier(this, props);
    this.tokens = jwt ? {} : { admin: this.#secret("AdminToken", props), read: this.#secret("ReadToken", props) };
    // Not a credential: it only shows that a request has passed the web ACL.
    const originKey = props.webAclArn && this.#secret("OriginKey", props).secretValue.unsafeUnwrap();
    const gateway = new Gateway(this, "Gateway", props);
    if (cloudFront) this.#site = new Site(this, "Site", { ...props, api: gateway.api, storage, originKey });
    this.url = this.#site?.url ?? gateway.api.apiEndpoint;

    const renderArn = Lazy.string({ produce: () => this.functions.render.functionArn });
    const json = (entries: string[][]): string => Stack.of(this).toJsonString(Object.fromEntries(entries));
    const environment: Environment = {
      COMPSET_TABLE: storage.table.tableName,
      COMPSET_DATA_BUCKET: storage.data.bucketName,
      COMPSET_UPLOADS_BUCKET: storage.uploads.bucketName,
      COMPSET_QUEUE_URLS: json(QUEUE_NAMES.map((name) => [name, queues.byName[name].queueUrl])),
      COMPSET_TOKEN_SECRETS: json(Object.entries(this.tokens).map(([role, secret]) => [role, secret.secretArn])),
      ...email.environment,
      COMPSET_RENDER_FUNCTION: renderArn,
      COMPSET_PUBLIC_URL: this.url,
      COMPSET_ALLOW_HOSTS: (props.allowHosts ?? []).join(","),
      COMPSET_QUIET_SECONDS: String(QUIET_SECONDS),
      COMPSET_JWT_ADMIN: jwt ? `${jwt.admin.claim}=${jwt.admin.value}` : "",
      COMPSET_ORIGIN_KEY: originKey ?? "",
    };
    const resources = { storage, queues, email, renderArn, encryptionKey, tokens: Object.values(this.tokens) };
    const securityGroup =
      vpc && new SecurityGroup(this, "SecurityGroup", { vpc, description: "Functions of Compset: outbound only" });
    const model = modelLayer(this);
    for (const name of FUNCTION_NAMES) {
      const { lambda } = new CompsetFunction(this, name, {
        ...props,
        resources,
        environment,
        securityGroup,
        model,
      });
      this.functions[name] = lambda;
      this.logGroups[name] = lambda.logGroup;
    }
    gateway.routeTo(this.functions);

    this.alarmTopic = new Alarms(this, "Alarms", {
      ...props,
      api: gateway.api,
      queues,
      functions: this.functions,
    }).topic;
    this.api = gateway.api;
    this.uploadsBucket = storage.uploads;
    this.dataBucket = storage.data;
    this.table = storage.table;
  }

  get distribution(): Distribution {
    if (!this.#site) throw new Error("There is no distribution, since cloudFront is false.");
    return this.#site.distribution;
  }

  #secret(id: string, { encryptionKey }: CompsetProps): Secret {
    const secret = new Secret(this, id, {
      encryptionKey,
      generateSecretString: { passwordLength: 40, excludePunctuation: true },
    });
    except(secret, {
      SMG4: "People, scripts or CloudFront hold copies, so a rotation on a timer would lock them out.",
    });
    return secret;
  }
}
