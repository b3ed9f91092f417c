import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { sqsEvent } from "../../lib/embedded/events.ts";
import { consumerOf, QUEUES } from "../../lib/platform/topology.ts";
import { readReport } from "../../lib/watches/client.ts";
import { serve } from "../crawler/site.ts";
import { startTestService } from "../support/service.ts";

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

export const article = (title, text, ...links) =>
  `<title>${title}</title><main><h1>${title}</h1><p>${text}</p>${links.map((link) => `<a href="${link}"></a>`).join("")}</main>`;

export const product = (name, price) =>
  `${article(name, `The ${name} is fired twice in our own kiln.`)}<script type="application/ld+json">${JSON.stringify({
    "@type": "Product",
    name,
    offers: { sku: name, price, priceCurrency: "EUR" },
  })}</script>`;

/** A made-up shop. */
export const shop = () => ({
  "/": article("Pottery", "We throw plates and bowls by hand.", "/mug", "/about"),
  "/mug": product("mug", 14.5),
  "/about": article("About", "Our studio opens on Mondays."),
});

/** A site on loopback, with its address. */
export async function site(routes) {
  const served = await serve(routes);
  return Object.assign(served, { url: `http://127.0.0.1:${served.port}/` });
}

/**
 * The real service, storage and handlers, with the clock and the queues in the test's hands. `aroundWrite` wraps every
 * write that a background function makes.
 */
export async function startWorld() {
  const service = await startTestService({ allowHosts: ["127.0.0.1"] });
  onTestFinished(() => service.close());
  const { platform, client, invoke } = service;
  const { records, data } = platform;
  let skipped = 0;
  let isInBackground = false;
  const now = () => Date.now() + skipped;
  const write = (act) => (isInBackground ? world.aroundWrite(act) : act());
  async function inBackground(name, event) {
    isInBackground = true;
    try {
      return await invoke(name, event);
    } finally {
      isInBackground = false;
    }
  }

  Object.assign(platform, {
    clock: { now, sleep: platform.clock.sleep },
    log: {
      write: (...line) => world.log.push(line),
      count: (metric, value = 1) => world.metrics.push([metric, value]),
    },
    email: { invite: async () => world.emailStatus, send: async (...message) => world.emails.push(message) },
    records: { ...records, change: (key, edit) => write(() => records.change(key, edit)) },
    data: {
      ...data,
      put: (...call) => write(() => data.put(...call)),
      remove: (keys) => write(() => data.remove(keys)),
    },
    queues: {
      retryIn: async () => {},
      send: (queue, bodies, { delaySeconds = 0 } = {}) =>
        write(async () => {
          if (!["runs", "crawls", "alerts", "jobs"].includes(queue))
            return service.messages.send(queue, bodies, delaySeconds);
          const common = { queue, receives: 0, sentAt: now(), dueAt: now() + delaySeconds * 1000 };
          world.queued.push(...bodies.map((body) => ({ ...common, id: randomUUID(), body: JSON.stringify(body) })));
        }),
    },
  });

  const world = {
    service,
    client,
    queued: [],
    log: [],
    metrics: [],
    emails: [],
    emailStatus: "confirmed",
    aroundWrite: (act) => act(),
    add: (settings) => client.post("/v1/watches", { name: "w", delayMs: 0, ...settings }),
    edit: (body) => client.request("PATCH", "/v1/watches/w", { body }),
    get: (route = "", query = {}) => client.get(`/v1/watches/w${route}`, query),
    files: async () => (await data.list("watches/")).map(({ key }) => key),
    /** Lets time pass, and then runs the scheduler. */
    async tick(milliseconds = 0) {
      skipped += milliseconds;
      await inBackground("scheduler", {});
    },
    /** Delivers a message, which goes back on the queue if it fails. */
    async deliver(message) {
      world.queued = world.queued.filter((other) => other !== message);
      message.receives++;
      const { batchItemFailures } = await inBackground(consumerOf(message.queue), sqsEvent(message.queue, message));
      if (batchItemFailures.length > 0 && message.receives < QUEUES[message.queue].attempts) world.queued.push(message);
    },
    due: () => world.queued.filter(({ dueAt }) => dueAt <= now()),
    async drain(until = () => false) {
      while (world.due().length > 0 && !until(world.due()[0])) await world.deliver(world.due()[0]);
    },
    async run() {
      const { id } = await client.post("/v1/watches/w/runs");
      await world.drain();
      return readReport(client, "w", id);
    },
    async job(route, body) {
      const job = await client.post(route, body);
      await world.drain();
      return (await client.finish(job)).result;
    },
  };
  return world;
}

export const newsIn = ({ run }) => Object.fromEntries(Object.entries(run.counts).filter(([, count]) => count > 0));
