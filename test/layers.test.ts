import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "vitest";
import { inPackage } from "../lib/platform/package-root.ts";

/**
 * The folders of lib/, outermost first. A file imports only from its own layer and those after it.
 * A layer takes in its subfolders, but one that ends in "/." holds only the files that lie directly in it.
 */
const LAYERS = [
  ".",
  "clients/command",
  "clients/web/shell",
  "clients/web/insights",
  "clients/web/watches",
  "clients/web/markets",
  "clients/web/setup",
  "clients/web/parts",
  "clients/web/.",
  "clients/api-client",
  "hosts/cdk",
  "hosts/embedded",
  "hosts/topology",
  "api",
  "watches/service",
  "watches/alerts",
  "watches/rendering",
  "watches/crawler",
  "watches/documents",
  "watches/matching",
  "watches/unexpected",
  "watches/changes",
  "watches/prices",
  "watches/pages",
  "watches/.",
  "markets/service",
  "markets/draft",
  "markets/indexing",
  "markets/insights",
  "markets/engine",
  "markets/reviews",
  "markets/market-file",
  "markets/tables",
  "markets/.",
  "platform",
  "core",
];
const WITHOUT_IO = /^(core|watches\/(matching|unexpected|changes|prices|pages)|markets\/(insights|engine|reviews))\//;
const IO = /^(platform\/|node:(?!buffer$|crypto$|zlib$)|@aws-sdk\/|undici$)/;
/** The app's entry point lies beside its shared files, and starts the shell. */
const ENTRY = "clients/web/main.tsx";

const layerOf = (file) =>
  LAYERS.findIndex((layer) => file.startsWith(`${layer}/`) || posix.dirname(file) === posix.join(layer));

const files = readdirSync(inPackage("lib"), { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /\.tsx?$/.test(file));

const imports = files.flatMap((file) =>
  Array.from(
    readFileSync(inPackage("lib", file), "utf8").matchAll(/(?:\bfrom |^import |\bimport\()"([^"\s]+)"/gm),
    ([, path]) => ({ file, target: path.startsWith(".") ? posix.join(posix.dirname(file), path) : path }),
  ),
);

it("has a layer for every file of lib/", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

it("imports only inwards", () => {
  const inside = imports.filter(({ file, target }) => file !== ENTRY && files.includes(target));
  expect(inside.length).toBeGreaterThan(files.length);
  expect(inside.filter(({ file, target }) => layerOf(target) < layerOf(file))).toEqual([]);
});

it("keeps I/O out of the layers that only compute", () => {
  expect(imports.filter(({ file, target }) => WITHOUT_IO.test(file) && IO.test(target))).toEqual([]);
});
