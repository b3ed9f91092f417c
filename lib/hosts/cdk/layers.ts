import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Annotations, DockerImage, FileSystem } from "aws-cdk-lib";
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

/** Lambda unpacks layers in /opt. */
export const MODEL_FOLDER = "/opt/model";

/** The language model and its runtime, packed during synthesis so that no function calls the model hub. */
export function modelLayer(scope: Construct): ILayerVersion {
  const packer = inPackage("dist", "lib", "hosts", "cdk", "pack-model-layer.js");
  const sources = [
    packer,
    inPackage("models"),
    inPackage("dist", "lib", "platform", "model"),
    inPackage("dist", "node_modules", "onnxruntime-node", "package.json"),
  ];
  function tryBundle(folder: string): boolean {
    const { status } = spawnSync(process.execPath, [packer, folder], { stdio: ["ignore", "ignore", "inherit"] });
    if (status !== 0) throw new Error("The language model could not be packed for Lambda. The cause is printed above.");
    return true;
  }
  return new LayerVersion(scope, "Model", {
    description: "The language model and ONNX Runtime",
    code: Code.fromAsset(inPackage("models"), {
      // With this, a layer that is already in cdk.out is not packed again.
      assetHash: sources.map((source) => FileSystem.fingerprint(source)).join(),
      // The CDK demands an image, and never uses it when local bundling succeeds.
      bundling: { local: { tryBundle }, image: DockerImage.fromRegistry("scratch") },
    }),
    compatibleArchitectures: [Architecture.X86_64],
  });
}
