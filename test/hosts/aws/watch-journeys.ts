import { createHmac } from "node:crypto";
import {
  DeleteTopicCommand,
  GetTopicAttributesCommand,
  ListSubscriptionsCommand,
  ListTopicsCommand,
  SubscribeCommand,
  UnsubscribeCommand,
} from "@aws-sdk/client-sns";
import { CreateQueueCommand, ReceiveMessageCommand } from "@aws-sdk/client-sqs";
import { expect, it } from "vitest";
import { readReport } from "../../../lib/clients/api-client/watch-runs.ts";
import { PAPER_MARKET } from "../../support/markets.ts";
import { article, product, shop, site } from "../../watches/service/world.ts";
import { DAY, type Deployment, MINUTE } from "./deployment.ts";
import { upload } from "./market-journeys.ts";
import { ACCOUNT, REGION } from "./tools.ts";

const RUNNING = { only: ["runs", "crawls"] };

async function subscriptionOf({ owner }: Deployment, address: string) {
  const { Subscriptions } = await owner.sns.send(new ListSubscriptionsCommand());
  return Subscriptions.find(({ Endpoint }) => Endpoint === address);
}

/** moto sends no mail, so a queue subscribes to the address's topic, with no filter. */
async function mailbox(aws: Deployment, address: string) {
  const { sns, sqs } = aws.owner;
  const { TopicArn } = await subscriptionOf(aws, address);
  const { Attributes } = await sns.send(new GetTopicAttributesCommand({ TopicArn }));
  expect(Attributes.KmsMasterKeyId).toBe("alias/aws/sns");
  const QueueName = address.split("@")[0];
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName }));
  const Endpoint = `arn:aws:sqs:${REGION}:${ACCOUNT}:${QueueName}`;
  await sns.send(new SubscribeCommand({ TopicArn, Protocol: "sqs", Endpoint }));
  return async () => {
    const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10 }));
    return Messages.map(({ Body }) => JSON.parse(Body));
  };
}

async function run(aws: Deployment, name: string, options = {}) {
  const { id } = await aws.client.post(`/v1/watches/${name}/runs`);
  await aws.deliver({ ...RUNNING, ...options });
  return readReport(aws.client, name, id);
}

/** A watch that has seen a rival's price once, and the price since raised. */
export async function watchWithNews(aws: Deployment, name: string, settings = {}) {
  const [mine, rival, hook] = await Promise.all([
    site({ "/": article("Plates", "We throw plates.") }),
    site(shop()),
    site({ "*": "" }),
  ]);
  const alerts = [{ type: "slack", url: hook.url }];
  const watch = { name, mine: mine.url, rivals: [rival.url], delayMs: 0, paused: true, alerts, ...settings };
  const saved = await aws.client.post("/v1/watches", watch);
  if (watch.paused) await aws.client.post(`/v1/watches/${name}/runs`);
  else await aws.tick("scheduler");
  await aws.deliver(RUNNING);
  rival.routes["/mug"] = product("mug", 16);
  return { mine, rival, hook, saved, route: `/v1/watches/${name}` };
}

async function finishJob(aws: Deployment, route: string, body: object) {
  const job = await aws.client.post(route, body);
  await aws.deliver({ only: ["jobs"] });
  return aws.client.finish(job);
}

export function watchJourney(deployed: () => Deployment) {
  it("goes from the schedule to a report, a signed webhook and an e-mail for its own address alone", async () => {
    const aws = deployed();
    const hook = await site({ "*": () => ({ status: hook.requests.length === 1 ? 503 : 200 }) });
    const emails = ["pricing@example.com", "gone@example.com"].map((address) => ({ type: "email", address }));
    const alerts = [{ type: "webhook", url: hook.url, secret: "made-up secret" }, ...emails];
    const { route, saved } = await watchWithNews(aws, "daily", { paused: false, alerts });
    expect(saved.alerts[1].warning).toContain("has not confirmed");
    const [pricing, gone] = [await mailbox(aws, emails[0].address), await mailbox(aws, emails[1].address)];
    await aws.owner.sns.send(new UnsubscribeCommand(await subscriptionOf(aws, emails[1].address)));

    await aws.tick("scheduler", DAY);
    const states = async () => (await aws.client.get(`${route}/runs/2`)).alerts.map(({ state }) => state);
    await aws.deliverUntil(async () => !(await states()).includes("pending"));
    // The address that left is invited again, and moto confirms by itself.
    const delivered = [2, 1, 2].map((attempts) => ({ state: "delivered", attempts }));
    expect((await aws.client.get(`${route}/runs/2`)).alerts).toMatchObject(delivered);
    expect((await readReport(aws.client, "daily")).run).toMatchObject({ trigger: "schedule", counts: { prices: 1 } });
    expect((await aws.client.get(`${route}/prices`)).prices[0].points).toHaveLength(2);

    const { headers, body } = hook.requests[1];
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    const signature = createHmac("sha256", "made-up secret").update(signed).digest("base64");
    expect(headers["webhook-signature"]).toBe(`v1,${signature}`);
    const link = `${aws.stack.output("Url")}/watches/daily/runs/2`;
    expect(JSON.parse(body).link).toBe(link);
    expect(await pricing()).toMatchObject([
      { Subject: expect.stringMatching(/^Compset: daily/), Message: expect.stringContaining(link) },
    ]);
    expect(await gone()).toHaveLength(1);

    await aws.client.post(`${route}/test-alert`);
    expect(await pricing()).toMatchObject([{ Subject: "Compset: daily: a test" }]);

    const topics = async () =>
      (await aws.owner.sns.send(new ListTopicsCommand())).Topics.map(({ TopicArn }) => TopicArn);
    const { TopicArn } = await subscriptionOf(aws, emails[0].address);
    await aws.client.request("PATCH", route, { body: { alerts: [{ type: "saved", id: saved.alerts[1].id }] } });
    await aws.tick("scheduler");
    expect(await topics()).toEqual([aws.stack.output("AlarmTopic"), TopicArn]);
    await aws.client.request("DELETE", route);
    await aws.tick("scheduler");
    expect(await topics()).toEqual([aws.stack.output("AlarmTopic")]);
  });

  it("mails a digest and a brief at their time, though the address's topic has gone", async () => {
    const aws = deployed();
    await upload(aws, "mailed", PAPER_MARKET);
    const address = "owner@example.com";
    const { route } = await watchWithNews(aws, "weekly", {
      follow: { market: "mailed", items: ["Hilton"] },
      alerts: [{ type: "email", address }],
      ...{ digest: "weekly", brief: "weekly", paused: false, every: "52w" },
    });
    await run(aws, "weekly");
    await aws.owner.sns.send(new DeleteTopicCommand(await subscriptionOf(aws, address)));
    await aws.tick("scheduler", 7 * DAY + MINUTE);
    await aws.deliverUntil(async () => {
      const { lastRun, lastBrief } = await aws.client.get(route);
      return [lastRun, lastBrief].every((sent) => sent?.alerts[0].state === "delivered");
    });
    const published = aws.recorder.calls.filter(({ action }) => action === "sns:Publish").slice(-2);
    const { TopicArn } = await subscriptionOf(aws, address);
    expect(published).toMatchObject([{ resource: TopicArn }, { resource: TopicArn }]);
    for (const made of [route, "/v1/markets/mailed"]) await aws.client.request("DELETE", made);
  });

  it("takes a catalogue, keeps a verdict, and fills the price matrix", async () => {
    const aws = deployed();
    const { rival, route } = await watchWithNews(aws, "matrix", { mine: null, alerts: [] });
    const table = "SKU,Name,Price\nB1,Beaker,29\n";
    const { id, files } = await aws.client.post("/v1/drafts", { files: [{ name: "ours.csv", size: table.length }] });
    await fetch(files[0].url, { method: "PUT", body: table });
    await finishJob(aws, `${route}/catalogue`, { draft: id, file: "ours.csv" });
    await aws.client.request("PUT", `${route}/matches`, {
      body: { ours: "B1", theirs: `${rival.url}mug`, same: true },
    });
    await run(aws, "matrix");
    expect((await aws.client.get(`${route}/matrix`)).rows).toMatchObject([{ price: 29, cheapest: { price: 16 } }]);
    await aws.client.request("DELETE", route);
  });

  it("compares two sites once", async () => {
    const [ours, theirs] = await Promise.all([site({ "/": article("Plates", "We throw plates.") }), site(shop())]);
    const { result } = await finishJob(deployed(), "/v1/comparisons", {
      ours: ours.url,
      theirs: theirs.url,
      delayMs: 0,
    });
    expect(result).toMatchObject({ mine: { pages: 1 }, sites: [{ pages: 3 }] });
  });

  it("follows an item's rivals, forgets runs after a year, and fails once the market is gone", async () => {
    const aws = deployed();
    await upload(aws, "followed", PAPER_MARKET);
    const follow = { market: "followed", items: ["Hilton"], k: 1 };
    await aws.client.post("/v1/watches", { name: "follower", follow, paused: true });
    expect((await run(aws, "follower")).following.items[0].rivals).toMatchObject([{ id: "Westin" }]);
    await run(aws, "follower", { laterMs: 367 * DAY });
    expect((await aws.client.get("/v1/watches/follower/runs")).runs).toMatchObject([{ id: 2 }]);
    await aws.client.request("DELETE", "/v1/markets/followed");
    await expect(run(aws, "follower")).rejects.toThrow("There is no market");
    expect(aws.takeErrors()).toContainEqual(expect.stringContaining("A run failed"));
    await aws.client.request("DELETE", "/v1/watches/follower");
    expect((await aws.client.get("/v1/watches")).watches).toEqual([]);
  });

  it("makes a brief with the news of the watch that follows its item", async () => {
    const aws = deployed();
    await upload(aws, "briefed", PAPER_MARKET);
    const { route } = await watchWithNews(aws, "briefing", {
      follow: { market: "briefed", items: ["Hilton"] },
      alerts: [],
    });
    await run(aws, "briefing");
    const news = { prices: [{ text: expect.stringContaining("mug") }] };
    expect(await aws.client.get("/v1/markets/briefed/brief", { item: "Hilton" })).toMatchObject({ news });
    const { result, files } = await finishJob(aws, "/v1/markets/briefed/briefs", { item: ["Hilton"] });
    expect(result).toMatchObject({ news });
    expect(files.map(({ name }) => name)).toEqual(["brief-hilton.html", "brief-hilton.xlsx"]);
    for (const made of [route, "/v1/markets/briefed"]) await aws.client.request("DELETE", made);
  });

  it("brings a run to its alert though every kind of message is lost", async () => {
    const aws = deployed();
    // The pause makes the first crawl outlast a step, and so pass through a checkpoint.
    const { route, hook } = await watchWithNews(aws, "unlucky", { mine: null, delayMs: 1000 });
    await aws.client.request("PATCH", route, { body: { delayMs: 0 } });
    async function loseAndWait(queue: string, minutes = 21) {
      await aws.lose(queue);
      await aws.tick("scheduler", minutes * MINUTE);
    }
    await aws.client.post(`${route}/runs`);
    await loseAndWait("runs");
    await aws.deliver({ only: ["runs"] });
    await aws.client.post(`${route}/runs`);
    await loseAndWait("crawls");
    aws.recorder.breaks = ({ caller, context }) => caller === "report" && JSON.stringify({ context }).includes("#runs");
    await aws.deliver(RUNNING);
    await loseAndWait("runs");
    await loseAndWait("alerts", 25);
    expect(hook.requests).toEqual([]);
    await aws.deliver();
    expect(hook.requests).toMatchObject([{ body: expect.stringContaining("mug") }]);
    await aws.client.request("DELETE", route);
  });

  it.each(["whole", "cut-short"])("deletes a watch with all of its data (%s)", async (name) => {
    const aws = deployed();
    const { route, mine, hook } = await watchWithNews(aws, name);
    await aws.client.request("PATCH", `${route}/known`, { body: { add: { terms: ["kiln"] } } });
    await run(aws, name);
    const job = await finishJob(aws, `${route}/comparisons`, { ours: mine.url });
    expect(job.result.comparisons).not.toEqual([]);

    if (name === "cut-short") {
      aws.recorder.breaks = ({ caller, action }) => caller === "watches" && action === "dynamodb:DeleteItem";
    }
    const [deletion] = await Promise.allSettled([aws.client.request("DELETE", route)]);
    expect(deletion.status).toBe(name === "whole" ? "fulfilled" : "rejected");
    await aws.tick("scheduler", 21 * MINUTE);
    await aws.deliver();
    expect((await aws.stored()).filter((key) => /watch|^alerts/.test(key) || key.includes(job.id))).toEqual([]);
    expect(hook.requests).toEqual([]);
  });
}
