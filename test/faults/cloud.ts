import { ServiceError } from "../../lib/clients/api-client/service-error.ts";
import { httpEvent, objectCreatedEvent, sqsEvent } from "../../lib/hosts/embedded/events.ts";
import { matchRoute } from "../../lib/hosts/embedded/gateway.ts";
import { invoker } from "../../lib/hosts/embedded/invoker.ts";
import { consumerOf, UPLOAD_EVENTS } from "../../lib/hosts/topology/functions.ts";
import { dynamoRecords } from "../../lib/platform/dynamo-records.ts";
import { guardedNetwork } from "../../lib/platform/network/network.ts";
import { systemRandom } from "../../lib/platform/platform.ts";
import { QUEUES } from "../../lib/platform/queues.ts";
import { TestClient } from "../support/client.ts";
import { describeCommand, memoryBucket, memoryTable } from "./memory.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const QUIET_SECONDS = 30;

const ORIGIN = "http://compset.test";
const TOKEN = "a-token-for-tests";

class CloudClient extends TestClient {
  constructor(cloud) {
    super(undefined);
    this.cloud = cloud;
  }

  async request(method, route, { query = {}, body } = {}) {
    const url = new URL(route, ORIGIN);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, value);
    const { name, match } = matchRoute(method, url.pathname);
    const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
    const event = httpEvent({ method, headers }, url, match, Buffer.from(body ? JSON.stringify(body) : ""));
    const reply = await this.cloud.invoke(name, event);
    if (!reply) throw new ServiceError({ status: 502, detail: "The function died." });
    const content = reply.body && JSON.parse(reply.body);
    if (reply.statusCode >= 400) throw new ServiceError(content);
    return content;
  }
}

/**
 * The real handlers, each held to its access, on storage in memory. As it stands, nothing happens until a test
 * delivers a message. `Simulation` takes over the clock, the queues and every call to storage.
 */
export class Cloud {
  skipped = 0;
  queued = [];
  deadLetters = [];
  log = [];
  metrics = [];
  emails = [];
  /** Set by a test: why mail cannot go. */
  mailError;
  settings = { publicUrl: ORIGIN, allowHosts: ["127.0.0.1"], quietSeconds: QUIET_SECONDS };
  network = guardedNetwork(this.settings.allowHosts);
  random = systemRandom;
  /** Stands where the render function would. Tests with Chromium put the real one here. */
  render = async (_event): Promise<unknown> => ({ failure: "no browser is installed", hasNoBrowser: true });
  table = memoryTable();
  data = memoryBucket(() => this.now());
  uploads = memoryBucket(() => this.now());
  records = dynamoRecords(this.table, "compset");
  client = new CloudClient(this);
  #idleInstances = new Map();
  #sent = 0;

  now() {
    return Date.now() + this.skipped;
  }

  sleep(milliseconds) {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
  }

  /** Wraps each call that a function makes to the world outside it. */
  around(_call, act) {
    return act();
  }

  enqueue(message) {
    this.queued.push(message);
  }

  send(queue, body, delaySeconds = 0) {
    const sentAt = this.now();
    const dueAt = sentAt + delaySeconds * SECOND;
    this.enqueue({ id: `message-${++this.#sent}`, queue, body: JSON.stringify(body), receives: 0, sentAt, dueAt });
  }

  /** As a user does, by a presigned address or by hand. */
  async putFile(keyOrAddress, text) {
    const key = keyOrAddress.replace(`${ORIGIN}/`, "");
    await this.uploads.put(key, Buffer.from(text));
    if (UPLOAD_EVENTS.prefixes.some((prefix) => key.startsWith(prefix)))
      this.send("uploads", objectCreatedEvent(key, text.length));
  }

  /** Begins an upload of files given by name and content, the market file first. Gives what is to be put where. */
  async announce(market, files) {
    const [marketFile, ...rest] = Object.entries(files).map(([name, text]) => ({ name, size: text.length }));
    const reply = await this.client.post(`/v1/markets/${market}/uploads`, { marketFile, files: rest });
    return [reply.marketFile, ...reply.files].map(({ name, url }) => [url, files[name]]);
  }

  download = (address) => this.data.get(address.replace(`${ORIGIN}/`, ""));

  /** Everything that is stored, by key. */
  async keys() {
    const inBucket = async (name) => (await this[name].list("")).map(({ key }) => `${name}:${key}`);
    const inTable = [...this.table.items.keys()].map((key) => `table:${key}`);
    return [...inTable, ...(await inBucket("data")), ...(await inBucket("uploads"))];
  }

  /** As on Lambda, an instance takes one call at a time, and keeps its caches unless it dies. */
  async invoke(name, event) {
    const idle = this.#idleInstances.get(name) ?? [];
    this.#idleInstances.set(name, idle);
    const instance = idle.pop() ?? invoker(this.#platform());
    try {
      return await instance(name, event);
    } finally {
      idle.push(instance);
    }
  }

  /** A message that fails goes back on its queue, or to the dead letters. */
  async deliver(message) {
    this.queued = this.queued.filter((other) => other !== message);
    message.receives++;
    const reply = await this.invoke(consumerOf(message.queue), sqsEvent(message.queue, message));
    if (reply?.batchItemFailures.length === 0) return;
    if (message.receives < QUEUES[message.queue].attempts) this.enqueue(message);
    else this.deadLetters.push(message);
  }

  retryIn(_receipt, _seconds) {}

  due() {
    return this.queued.filter(({ dueAt }) => dueAt <= this.now());
  }

  async drain(until = () => false) {
    while (this.due().length > 0 && !until(this.due()[0])) await this.deliver(this.due()[0]);
  }

  /** Lets time pass, and then runs the scheduled functions. */
  async tick(milliseconds = 0) {
    this.skipped += milliseconds;
    for (const name of ["scheduler", "housekeeper"]) await this.invoke(name, {});
  }

  /** Gives the market's status once nothing more is due. */
  async upload(files, market = "inns") {
    for (const file of await this.announce(market, files)) await this.putFile(...file);
    await this.drain();
    return this.client.get(`/v1/markets/${market}`);
  }

  #bucket(name) {
    const store = this[name];
    const call = (verb, key, act) =>
      this.around({ what: `${verb} ${name}:${key}`, isWrite: verb === "put" || verb === "remove" }, act);
    return {
      get: (key) => call("get", key, () => store.get(key)),
      put: (key, bytes) => call("put", key, () => store.put(key, bytes)),
      list: (prefix) => call("list", prefix, () => store.list(prefix)),
      arriving: (prefix) => call("arriving", prefix, () => store.arriving(prefix)),
      async *stream(key, version) {
        yield (await call("stream", key, () => store.stream(key, version).next())).value;
      },
      // A removal is not atomic.
      async remove(keys) {
        for (const key of keys) await call("remove", key, () => store.remove([key]));
      },
    };
  }

  #platform() {
    const write = (what, act) => this.around({ what, isWrite: true }, async () => act());
    const send = (command) => this.around(describeCommand(command), () => this.table.send(command));
    const link = async (key) => `${ORIGIN}/${key}`;
    return {
      records: dynamoRecords({ send }, "compset", this.pauseAfterConflict),
      data: this.#bucket("data"),
      uploads: this.#bucket("uploads"),
      links: { upload: link, download: link },
      queues: {
        send: async (queue, bodies, options) => {
          for (const body of bodies)
            await write(`send to ${queue}`, () => this.send(queue, body, options?.delaySeconds));
        },
        retryIn: (queue, receipt, seconds) => write(`retry in ${queue}`, () => this.retryIn(receipt, seconds)),
      },
      email: {
        invite: async () => this.mailError && Promise.reject(this.mailError),
        send: async (to, { subject, text }) => this.emails.push([to, subject, text]),
        forgetOthers: async () => {},
      },
      tokens: { current: async () => [{ role: "admin", token: TOKEN }] },
      settings: this.settings,
      network: this.network,
      random: this.random,
      render: (event) => this.around({ what: "render", isWrite: false }, () => this.render(event)),
      clock: { now: () => this.now(), sleep: (milliseconds) => this.sleep(milliseconds) },
      log: {
        write: (...line) => this.log.push(line),
        count: (metric, value = 1) => this.metrics.push([metric, value]),
      },
    };
  }
}
