import { existsSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserType } from "playwright-core";
import { RENDER_LIMITS } from "./limits.ts";

export class NoBrowserError extends Error {
  override readonly name = "NoBrowserError";
}

interface Browsers {
  chromium: BrowserType;
  executablePath: string;
}

/** These packages cannot be bundled, and are loaded only when a page needs them. On Lambda they lie in a layer. */
const load = createRequire(import.meta.url);

/**
 * Chromium gets no network of its own: no name or address resolves, and all else must use a proxy that does not exist.
 * So a request is either handed to us and answered through the guarded fetcher, or it goes nowhere.
 */
const OFFLINE = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--proxy-server=http://nowhere.invalid:9",
  "--proxy-bypass-list=<-loopback>",
  "--disable-quic",
  // Chrome and its headless shell spell this differently.
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-background-networking",
  "--disable-domain-reliability",
  "--no-pings",
];
const FRUGAL = ["--disable-gpu", "--disable-webgl", `--js-flags=--max-old-space-size=${RENDER_LIMITS.memoryMb / 2}`];

/** All of our environment that Chromium sees. The rest holds tokens and keys. */
const HARMLESS =
  /^(?:PATH|HOME|TMPDIR|TE?MP|LANG|LD_LIBRARY_PATH|FONTCONFIG_PATH|XDG_RUNTIME_DIR|SystemRoot|LOCALAPPDATA)$/i;

const ON_PATH = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const ON_MACOS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const ON_WINDOWS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

function usualPlaces({
  PATH = "",
  PROGRAMFILES,
  LOCALAPPDATA,
  "PROGRAMFILES(X86)": older,
}: NodeJS.ProcessEnv): string[] {
  const inEach = (folders: (string | undefined)[], names: string[]) =>
    names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])));
  const apps = ON_MACOS.map((name) => `${name}.app/Contents/MacOS/${name}`);
  return [
    ...inEach(PATH.split(delimiter), ON_PATH),
    ...inEach(["/Applications", join(homedir(), "Applications")], apps),
    ...inEach([PROGRAMFILES, older, LOCALAPPDATA], ON_WINDOWS),
  ];
}

function installed(): Browsers {
  const { chromium }: Browsers = load("playwright-core");
  const chosen = process.env.COMPSET_CHROMIUM;
  const found = (chosen ? [chosen] : [...usualPlaces(process.env), chromium.executablePath()]).find((path) =>
    existsSync(path),
  );
  if (found) return { chromium, executablePath: found };
  const { version } = load("playwright-core/package.json");
  const missing = chosen ? "COMPSET_CHROMIUM names no file" : "no Chrome or Chromium is installed";
  throw new NoBrowserError(`${missing}. To install one, run: npx playwright-core@${version} install chromium`);
}

async function fromLayer(): Promise<Browsers> {
  try {
    // Lambda does not let `require` load an ES module, and `import` does not look in layers.
    const packed = await import(pathToFileURL(load.resolve("@sparticuz/chromium")).href);
    const binary: string = await packed.default.executablePath();
    // A crash would leave a core file that fills /tmp, and only a shell can forbid those.
    const executablePath = `${binary}.sh`;
    writeFileSync(executablePath, `#!/bin/sh\nulimit -c 0\nexec "${binary}" "$@"\n`, { mode: 0o755 });
    return { ...load("playwright-core"), executablePath };
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw cause;
    throw new NoBrowserError("Compset was deployed without its browser. To add it, run: npm run deploy", { cause });
  }
}

/** Each launch makes an empty profile in a temporary folder, and closing removes it. */
export async function launchChromium(): Promise<Browser> {
  const isOnLambda = process.env.AWS_LAMBDA_FUNCTION_NAME !== undefined;
  const { chromium, executablePath } = isOnLambda ? await fromLayer() : installed();
  return chromium
    .launch({
      executablePath,
      // Lambda has no user namespaces for the sandbox, and Chromium refuses to set it up for root.
      chromiumSandbox: !isOnLambda && process.getuid?.() !== 0,
      args: [...OFFLINE, ...FRUGAL, ...(isOnLambda ? ["--no-zygote", "--in-process-gpu"] : [])],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => HARMLESS.test(name))),
      // The host decides what a signal means. Chromium ends by itself when its pipe closes.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
    .catch((cause: Error) => {
      const why = /sandbox/i.test(cause.message.split("<launched>").at(-1) ?? "")
        ? "its sandbox is not available here. Install Chrome or Chromium from your system's packages"
        : cause.message.split("\n")[0];
      throw new NoBrowserError(`${executablePath} did not start: ${why}`, { cause });
    });
}
