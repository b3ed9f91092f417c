import { App, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { CompsetStack } from "../lib/hosts/cdk/index.ts";

const app = new App();
const setting = (name: string): string | undefined => app.node.tryGetContext(name);

new CompsetStack(app, setting("stackName") ?? "Compset", {
  compset: {
    alarmEmail: setting("alarmEmail"),
    allowHosts: setting("allowHosts")?.split(","),
    maxMemoryMb: Number(setting("maxMemoryMb")) || undefined,
  },
});
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
