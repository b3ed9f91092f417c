import { App, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { DEFAULT_STACK, mergeOptions, propsFrom } from "../lib/hosts/cdk/deploy-options.ts";
import { CompsetStack } from "../lib/hosts/cdk/index.ts";

const app = new App();
const name = app.node.tryGetContext("stackName") ?? DEFAULT_STACK;
const options = mergeOptions(name, (option) => app.node.tryGetContext(option));

new CompsetStack(app, name, { compset: (stack) => propsFrom(stack, options) });
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
