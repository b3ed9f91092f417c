import { existsSync } from "node:fs";
import { join } from "node:path";
import { Annotations } from "aws-cdk-lib";
import { Architecture, Code, type ILayerVersion, LayerVersion } from "aws-cdk-lib/aws-lambda";
import type { Construct } from "constructs";
import { inPackage } from "../../platform/package-root.ts";

/** Chromium for Lambda weighs 75 MB, which only those who deploy should have to download. So it is installed apart. */
export function browserLayers(scope: Construct): ILayerVersion[] {
  const folder = inPackage("browser-layer");
  const packages = join(folder, "nodejs");
  if (!existsSync(join(packages, "node_modules", "@sparticuz", "chromium"))) {
    const message = `Pages that need a browser will not be rendered. To deploy one, first run: npm ci --prefix "${packages}"`;
    Annotations.of(scope).addWarningV2("compset:no-browser", message);
    return [];
  }
  return [
    new LayerVersion(scope, "Browser", {
      description: "Chromium and Playwright",
      code: Code.fromAsset(folder),
      compatibleArchitectures: [Architecture.X86_64],
    }),
  ];
}
