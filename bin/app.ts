import { App, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { propsFrom } from "../lib/hosts/cdk/deploy-options.ts";
import { CompsetStack } from "../lib/hosts/cdk/index.ts";

const app = new App();
new CompsetStack(app, app.node.tryGetContext("stackName") ?? "Compset", { compset: propsFrom });
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
