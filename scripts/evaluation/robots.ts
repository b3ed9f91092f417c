import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseRobots, robotsAllow } from "../../lib/watches/crawler/robots.ts";

/** Runs the cases of google/robotstxt-spec-test. Those that are not `STANDARD` describe Google's own extensions. */
export async function evaluate(dataFolder: string): Promise<void> {
  const cases: Record<"type" | "file" | "robots_base64" | "useragent" | "url" | "expected", string>[] = JSON.parse(
    await readFile(join(dataFolder, "pages", "robots-cases.json"), "utf8"),
  );
  const standard = cases.filter(({ type }) => type === "STANDARD");
  const failed = standard.filter(({ robots_base64, useragent, url, expected }) => {
    const robots = parseRobots(Buffer.from(robots_base64, "base64"), useragent);
    // The cases give each path as it is sent, so it must not be escaped again.
    const path = url.replace(/^\w+:\/\/[^/]*/, "") || "/";
    return robotsAllow(robots, path) !== (expected === "ALLOWED");
  });
  for (const { file, url, expected } of failed) console.log(`${file}: ${url} should be ${expected}`);
  console.log(`${standard.length - failed.length} of ${standard.length} standard robots.txt cases pass.`);
  if (failed.length > 0) process.exitCode = 1;
}
