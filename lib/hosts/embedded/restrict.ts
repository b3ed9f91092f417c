import type { BlobStore, Platform } from "../../platform/platform.ts";
import { REMOVE, type Records, UNCHANGED } from "../../platform/records.ts";
import type { BucketAccess, TableAccess } from "../topology/function-spec.ts";
import { FUNCTIONS, type FunctionName } from "../topology/functions.ts";

type Demand = (isAllowed: boolean | undefined, what: string) => void;

function restrictStore(store: BlobStore, access: BucketAccess = {}, demand: Demand): BlobStore {
  const may = (action: keyof BucketAccess, key: string): string => {
    demand(
      access[action]?.some((folder) => key.startsWith(folder)),
      `${action} ${key}`,
    );
    return key;
  };
  return {
    get: async (key) => store.get(may("read", key)),
    stream: (key, version) => store.stream(may("read", key), version),
    put: async (key, bytes) => store.put(may("write", key), bytes),
    list: async (prefix) => store.list(may("list", prefix)),
    arriving: async (prefix) => store.arriving(may("arriving", prefix)),
    remove: async (keys) => store.remove(keys.map((key) => may("remove", key))),
  };
}

function restrictRecords(records: Records, access: TableAccess = {}, demand: Demand): Records {
  const may = (action: keyof TableAccess, partition: string): void => {
    const matches = (name: string): boolean =>
      name.endsWith("*") ? partition.startsWith(name.slice(0, -1)) : partition === name;
    demand(access[action]?.some(matches), `${action} records in ${partition}`);
  };
  return {
    async get(key) {
      may("get", key.partition);
      return records.get(key);
    },
    async change(key, edit) {
      may("get", key.partition);
      return records.change(key, async (current) => {
        const next = await edit(current);
        if (next !== UNCHANGED) may(next === REMOVE ? "remove" : "put", key.partition);
        return next;
      });
    },
    async list(partition, options) {
      may("list", partition.partition);
      return records.list(partition, options);
    },
    async clear(partition) {
      may("list", partition);
      may("remove", partition);
      return records.clear(partition);
    },
  };
}

/** Holds a function to its declared access, so that what its role would refuse on AWS fails here too. */
export function restrict(platform: Platform, name: FunctionName): Platform {
  const { access } = FUNCTIONS[name];
  const demand: Demand = (isAllowed, what) => {
    if (!isAllowed) throw new Error(`Access denied: the function ${name} may not ${what}.`);
  };
  const { queues, email, links } = platform;
  return {
    ...platform,
    records: restrictRecords(platform.records, access.records, demand),
    data: restrictStore(platform.data, access.data, demand),
    uploads: restrictStore(platform.uploads, access.uploads, demand),
    // A presigned address acts with the signer's rights.
    links: {
      async upload(key, size) {
        demand(
          access.uploads?.write?.some((folder) => key.startsWith(folder)),
          `write ${key}`,
        );
        return links.upload(key, size);
      },
      async download(key, file) {
        demand(
          access.data?.read?.some((folder) => key.startsWith(folder)),
          `read ${key}`,
        );
        return links.download(key, file);
      },
    },
    async render(event) {
      demand(access.render, "render a page");
      return platform.render(event);
    },
    queues: {
      retryIn: (...call) => queues.retryIn(...call),
      async send(queue, messages, options) {
        demand(access.send?.includes(queue), `send to ${queue}`);
        return queues.send(queue, messages, options);
      },
    },
    email: {
      async invite(...invitation) {
        demand(access.email?.includes("invite"), "invite an e-mail address");
        return email.invite(...invitation);
      },
      async send(...message) {
        demand(access.email?.includes("send"), "send e-mail");
        return email.send(...message);
      },
      async forgetOthers(inUse) {
        demand(access.email?.includes("forget"), "forget e-mail addresses");
        return email.forgetOthers(inUse);
      },
    },
  };
}
