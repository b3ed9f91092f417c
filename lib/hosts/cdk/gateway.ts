import { Stack } from "aws-cdk-lib";
import { AccessLogFormat } from "aws-cdk-lib/aws-apigateway";
import { HttpApi, HttpMethod, HttpRoute, HttpRouteKey, LogGroupLogDestination } from "aws-cdk-lib/aws-apigatewayv2";
import { HttpJwtAuthorizer } from "aws-cdk-lib/aws-apigatewayv2-authorizers";
import { HttpLambdaIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
import { ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { Construct } from "constructs";
import { FALLBACK_FUNCTION, ROUTES } from "../../api/routes.ts";
import type { FunctionName } from "../topology/functions.ts";
import { except } from "./exceptions.ts";
import { logGroup } from "./log-group.ts";
import type { CompsetProps } from "./props.ts";

const ACCESS_LOG = {
  requestId: "$context.requestId",
  functionRequestId: "$context.integration.requestId",
  time: "$context.requestTime",
  route: "$context.routeKey",
  status: "$context.status",
  ms: "$context.responseLatency",
  error: "$context.integrationErrorMessage",
};

export class Gateway extends Construct {
  readonly api: HttpApi;
  readonly #authorizer?: HttpJwtAuthorizer;

  constructor(scope: Construct, id: string, props: CompsetProps) {
    super(scope, id);
    const { jwt, requestsPerSecond = 100 } = props;
    this.api = new HttpApi(this, "Api", { apiName: "Compset", createDefaultStage: false });
    this.api.addStage("Stage", {
      stageName: "$default",
      autoDeploy: true,
      throttle: { rateLimit: requestsPerSecond, burstLimit: 2 * requestsPerSecond },
      accessLogSettings: {
        destination: new LogGroupLogDestination(logGroup(this, props)),
        format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
      },
    });
    if (jwt) this.#authorizer = new HttpJwtAuthorizer("Jwt", jwt.issuer, { jwtAudience: jwt.audience });
    else
      except(this, {
        APIG4: "Each function checks the bearer token first, with the code that the embedded runtime runs too.",
      });
  }

  /** Apart from the constructor, since the functions are told the address of the site that fronts this API. */
  routeTo(functions: Record<FunctionName, IFunction>): void {
    const integrations = new Map<FunctionName, HttpLambdaIntegration>();
    const add = (id: string, routeKey: HttpRouteKey, name: FunctionName): void => {
      // One permission for the whole API: one for each route would near the size limit of a function's policy.
      const integration =
        integrations.get(name) ?? new HttpLambdaIntegration(name, functions[name], { scopePermissionToRoute: false });
      integrations.set(name, integration);
      new HttpRoute(this, id, { httpApi: this.api, routeKey, integration, authorizer: this.#authorizer });
    };
    add("Fallback", HttpRouteKey.DEFAULT, FALLBACK_FUNCTION);
    // The CDK's permission ends in STAGE/METHOD/PATH, and this route calls as STAGE/$default.
    functions[FALLBACK_FUNCTION].addPermission("FallbackPermission", {
      scope: this,
      principal: new ServicePrincipal("apigateway.amazonaws.com"),
      sourceArn: Stack.of(this).formatArn({
        service: "execute-api",
        resource: this.api.apiId,
        resourceName: "*/$default",
      }),
    });
    for (const route of ROUTES)
      add(route.operationId, HttpRouteKey.with(route.path, HttpMethod[route.method]), route.function);
  }
}
