import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { Client, type Endpoint, remoteConnection } from "../../lib/clients/api-client/client.ts";
import { ServiceError, statusOf, unlessMissing } from "../../lib/clients/api-client/service-error.ts";
import { uploadMarket } from "../../lib/clients/api-client/upload.ts";
import { runWatch } from "../../lib/clients/api-client/watch-runs.ts";
import type { FunctionName } from "../../lib/hosts/topology/functions.ts";
import { logOutput } from "../../lib/hosts/topology/log-output.ts";
import { inPackage } from "../../lib/platform/package-root.ts";

// Proves a service by using it as a user would, and leaves nothing behind.

export interface Target extends Endpoint {
  /** The web app's page. A stack without CloudFront has none. */
  page?: string;
  logOf(name: FunctionName): string;
  stepMs?: number;
}

interface Step {
  name: string;
  /** Where to look, and what for, if it fails now. */
  suspect(): [FunctionName, cause: string];
  run(): Promise<unknown>;
}

const STEP_MS = 5 * 60_000;
const STAGES: Record<string, [FunctionName, string]> = {
  sending: ["markets", "The uploads bucket refuses its links, or the function may not write to the table"],
  waiting: ["ingest", "The bucket's events don't reach its queue, or the account has no Lambda calls to spare"],
  reading: ["ingest", "It may not read the uploads bucket or write to the data bucket"],
  mining: ["mine", "The model's layer does not load, or maxMemoryMb leaves it too little memory"],
  indexing: ["pyramid", "It has too little memory, or may not write to the data bucket"],
};

function demand(isSo: unknown, detail: string): void {
  if (!isSo) throw new ServiceError({ detail });
}

function marketSteps(client: Client, market: string, { url, token }: Endpoint): Step[] {
  let stage = "sending";
  return [
    {
      name: "Sign in",
      suspect: () => ["markets", "It cannot reach Secrets Manager, or the address is not yet known to your DNS"],
      run: () => client.call("GET /v1/me", {}),
    },
    {
      name: "Upload a market with reviews",
      suspect: () => STAGES[stage],
      async run() {
        const { error } = await uploadMarket(client, inPackage("scripts", "deploy", "inns", "market.yaml"), {
          market,
          onStatus(status) {
            stage = status.state === "waiting" ? "waiting" : (status.stage ?? stage);
          },
        });
        if (error) throw ServiceError.of(error);
      },
    },
    {
      name: "Ask for competitors",
      suspect: () => ["top-k", "It may not read the table or the data bucket"],
      async run() {
        const query = { item: "mill", k: 2 };
        const { competitors } = await client.call("GET /v1/markets/{market}/competitors", { market, query });
        demand(competitors.length === 2, `It named ${competitors.length} competitors, not 2.`);
      },
    },
    {
      name: "Find a complaint in the reviews",
      suspect: () => ["mine", "The model's layer is from another build"],
      async run() {
        const query = { item: ["mill"], feature: "staff", polarity: "negative" as const };
        const { total } = await client.call("GET /v1/markets/{market}/sentences", { market, query });
        demand(total > 0, "The complaint of rude staff was not found.");
      },
    },
    {
      name: "Ask as an assistant",
      suspect: () => ["mcp", "The model's layer does not load, or it may not read the data bucket"],
      async run() {
        const params = {
          name: "similar_sentences",
          arguments: { market, item: "Old Mill", like: "impolite employees" },
        };
        const response = await fetch(`${url}/v1/mcp`, {
          method: "POST",
          headers: {
            authorization: `Bearer ${token}`,
            "content-type": "application/json",
            accept: "application/json, text/event-stream",
          },
          body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
        });
        const reply = await response.text();
        demand(reply.includes("rude and unhelpful"), `It answered ${response.status}: ${reply.slice(0, 300)}`);
      },
    },
  ];
}

function watchSteps(client: Client, watch: string, page: string): Step[] {
  let suspect: [FunctionName, string] = ["watches", "It may not write to the table or send to its queues"];
  let site: { state: string; reasons: string[] };
  return [
    {
      name: "Run a watch on the web app's page",
      suspect: () => suspect,
      async run() {
        const body = { name: watch, rivals: [page], browser: "always" as const, maxPages: 1, delayMs: 0, paused: true };
        await client.call("POST /v1/watches", { body });
        const { sites } = await runWatch(client, watch, ({ state }) => {
          if (state === "queued")
            suspect = ["report", "Its queue is not read, or the account has no Lambda calls to spare"];
          if (state === "running")
            suspect = ["crawl", "It may not call the render function, or write to the data bucket"];
        });
        [site] = sites;
      },
    },
    {
      name: "Render that page",
      suspect: () =>
        site.state === "partial"
          ? ["render", "The browser's layer is missing, or maxMemoryMb leaves it too little memory"]
          : ["crawl", "The functions have no way to the web, or a web ACL turns them away"],
      run: async () => demand(site.state === "ok", `The site is ${site.state}. ${site.reasons.join(" ")}`),
    },
  ];
}

/** Says how each step went, and gives whether all passed. A failure skips the steps that build on it. */
export async function checkService(target: Target, say: (line: string) => void): Promise<boolean> {
  const { page, logOf, stepMs = STEP_MS } = target;
  const client = new Client(remoteConnection(target));
  const name = `deployment-check-${randomBytes(4).toString("hex")}`;

  async function passes({ name, run, suspect }: Step): Promise<boolean> {
    const over = new AbortController();
    const tooLate = sleep(stepMs, undefined, over).then(() => demand(false, `It took over ${stepMs / 1000} s.`));
    try {
      await Promise.race([run(), tooLate]);
      say(`pass  ${name}`);
      return true;
    } catch (error) {
      const [where, cause] = suspect();
      const likely = statusOf(error) === 429 ? "The account has no Lambda calls to spare" : cause;
      say(`FAIL  ${name}: ${(error as Error).message}`);
      say(`      Function: ${where}. Log group: ${logOf(where)}\n      Likely cause: ${likely}.`);
      return false;
    } finally {
      over.abort();
    }
  }

  const removal = (what: string, where: FunctionName, remove: () => Promise<void>): Step[] => [
    {
      name: `Remove the ${what} ${name}`,
      suspect: () => [where, "It may not delete"],
      run: () => remove().catch(unlessMissing),
    },
  ];
  const series = [
    marketSteps(client, name, target),
    removal("market", "markets", () => client.call("DELETE /v1/markets/{market}", { market: name })),
    page ? watchSteps(client, name, page) : [],
    page ? removal("watch", "watches", () => client.call("DELETE /v1/watches/{watch}", { watch: name })) : [],
  ];
  let failures = 0;
  for (const steps of series) {
    const before = failures;
    for (const step of steps) {
      if (failures > before) say(`skip  ${step.name}`);
      else if (!(await passes(step))) failures++;
    }
  }
  if (!page) say("skip  Watches and rendering, since the stack has no web page");
  return failures === 0;
}

/** A stack, by its outputs. */
export async function targetOf(outputs: Record<string, string>, config: object): Promise<Target> {
  const { Url: url, AdminTokenSecret: SecretId } = outputs;
  const secrets = new SecretsManagerClient({ region: SecretId.split(":")[3], ...config });
  const { SecretString: token = "" } = await secrets.send(new GetSecretValueCommand({ SecretId }));
  const page = url.includes(".execute-api.") ? undefined : `${url}/`;
  return { url, token, page, logOf: (name) => outputs[logOutput(name)] };
}
