import { Aws, Duration, Fn, Names, Stack } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import * as cloudfront from "aws-cdk-lib/aws-cloudfront";
import { HttpOrigin, S3BucketOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import { PermissionsBoundary } from "aws-cdk-lib/aws-iam";
import { Bucket } from "aws-cdk-lib/aws-s3";
import { BucketDeployment, CacheControl, Source } from "aws-cdk-lib/aws-s3-deployment";
import { Construct } from "constructs";
import { inPackage } from "../../platform/package-root.ts";
import { ORIGIN_KEY_HEADER } from "../../platform/settings.ts";
import { ASSETS_PATH, contentSecurityPolicy } from "../../platform/web-headers.ts";
import { except } from "./exceptions.ts";
import { logGroup } from "./log-group.ts";
import type { CompsetProps } from "./props.ts";
import { FILLED_BUCKET, type Storage } from "./storage.ts";

interface SiteProps extends CompsetProps {
  api: HttpApi;
  storage: Storage;
  originKey?: string;
}

/** Error pages would do this too, but would also replace the API's own 403s and 404s. */
const SERVE_INDEX = 'function handler(event) { event.request.uri = "/index.html"; return event.request; }';

/** The web app and the API, under one origin. */
export class Site extends Construct {
  readonly distribution: cloudfront.Distribution;
  readonly url: string;

  constructor(scope: Construct, id: string, props: SiteProps) {
    super(scope, id);
    const { api, storage, domain, originKey } = props;
    const bucket = new Bucket(this, "Files", {
      ...FILLED_BUCKET,
      serverAccessLogsBucket: storage.accessLogs,
      serverAccessLogsPrefix: "web/",
    });
    // Downloads are plain links, which the policy does not govern.
    const uploadOrigin = `https://${storage.uploads.bucketName}.s3.${Aws.REGION}.${Aws.URL_SUFFIX}`;
    // CloudFront's names hold for the whole account, so the CDK's own would clash with this stack in another region.
    const name = `${Names.uniqueResourceName(this, { maxLength: 40 })}-${Aws.REGION}`;
    const originAccessControl = new cloudfront.S3OriginAccessControl(this, "Access", { originAccessControlName: name });
    const files: cloudfront.BehaviorOptions = {
      origin: S3BucketOrigin.withOriginAccessControl(bucket, { originAccessControl }),
      viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
      responseHeadersPolicy: new cloudfront.ResponseHeadersPolicy(this, "Headers", {
        responseHeadersPolicyName: name,
        securityHeadersBehavior: {
          contentSecurityPolicy: { contentSecurityPolicy: contentSecurityPolicy([uploadOrigin]), override: true },
          contentTypeOptions: { override: true },
          referrerPolicy: { referrerPolicy: cloudfront.HeadersReferrerPolicy.NO_REFERRER, override: true },
          strictTransportSecurity: { accessControlMaxAge: Duration.days(365), override: true },
        },
      }),
    };
    const serveIndex = new cloudfront.Function(this, "ServeIndex", {
      functionName: name,
      runtime: cloudfront.FunctionRuntime.JS_2_0,
      code: cloudfront.FunctionCode.fromInline(SERVE_INDEX),
    });

    this.distribution = new cloudfront.Distribution(this, "Distribution", {
      defaultBehavior: {
        ...files,
        cachePolicy: cloudfront.CachePolicy.CACHING_DISABLED,
        functionAssociations: [{ function: serveIndex, eventType: cloudfront.FunctionEventType.VIEWER_REQUEST }],
      },
      additionalBehaviors: {
        [`${ASSETS_PATH}*`]: files,
        "/v1/*": {
          origin: new HttpOrigin(Fn.parseDomainName(api.apiEndpoint), {
            customHeaders: originKey ? { [ORIGIN_KEY_HEADER]: originKey } : undefined,
          }),
          viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
          allowedMethods: cloudfront.AllowedMethods.ALLOW_ALL,
          cachePolicy: cloudfront.CachePolicy.CACHING_DISABLED,
          // Passes the token on. API Gateway would refuse the viewer's Host.
          originRequestPolicy: cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
        },
      },
      // CloudFront holds on to errors for ten seconds even where caching is off.
      errorResponses: [404, 500, 502, 503, 504].map((httpStatus) => ({ httpStatus, ttl: Duration.seconds(0) })),
      domainNames: domain && [domain.name],
      certificate: domain?.certificate,
      minimumProtocolVersion: domain && cloudfront.SecurityPolicyProtocol.TLS_V1_2_2021,
      webAclId: props.webAclArn,
    });
    this.url = `https://${domain?.name ?? this.distribution.distributionDomainName}`;
    except(this.distribution, {
      CFR1: "Users may be anywhere.",
      CFR3: "The API and the web app's bucket keep access logs of their own.",
      ...(!props.webAclArn && {
        CFR2: "A web ACL has a monthly fee, so it is the option webAclArn. The API is throttled.",
      }),
      ...(!domain && {
        CFR4: "CloudFront's own certificate fixes the TLS versions. The option domain raises them to 1.2.",
      }),
    });
    this.#deployFiles(bucket, props);
  }

  #deployFiles(destinationBucket: Bucket, props: SiteProps): void {
    const stack = Stack.of(this);
    const before = new Set(stack.node.children);
    const common = {
      destinationBucket,
      sources: [Source.asset(inPackage("dist", "web"))],
      // Old scripts stay, for pages that are still open.
      prune: false,
      logGroup: logGroup(this, props),
      memoryLimit: 512,
      vpc: props.vpc,
      vpcSubnets: props.vpcSubnets,
    };
    const assets = new BucketDeployment(this, "Assets", {
      ...common,
      exclude: ["index.html"],
      cacheControl: [CacheControl.maxAge(Duration.days(365)), CacheControl.immutable()],
    });
    // Last, so that the page never names a script that is not there yet.
    new BucketDeployment(this, "Page", {
      ...common,
      exclude: ["*"],
      include: ["index.html"],
      cacheControl: [CacheControl.noCache()],
    }).node.addDependency(assets);
    // The CDK puts its copying function directly in the stack, outside this construct.
    const reason = "The CDK's own function, which copies the web app into its bucket during a deployment.";
    for (const helper of stack.node.children.filter((child) => !before.has(child))) {
      except(helper, { IAM4: reason, IAM5: reason, L1: reason });
      if (props.permissionsBoundary) PermissionsBoundary.of(helper).apply(props.permissionsBoundary);
    }
  }
}
