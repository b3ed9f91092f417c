import { readReport } from "../../../lib/clients/api-client/watch-runs.ts";
import { Cloud } from "../../faults/cloud.ts";
import { serve } from "../crawler/site.ts";

export { DAY, MINUTE } from "../../faults/cloud.ts";
export { article, product, shop } from "./pages.ts";

/** A site on loopback, with its address. */
export async function site(routes) {
  const served = await serve(routes);
  return Object.assign(served, { url: `http://127.0.0.1:${served.port}/` });
}

/** With short cuts for one watch, called w. */
export class World extends Cloud {
  add = (settings) => this.client.post("/v1/watches", { name: "w", delayMs: 0, ...settings });
  edit = (body) => this.client.request("PATCH", "/v1/watches/w", { body });
  get = (route = "", query = {}) => this.client.get(`/v1/watches/w${route}`, query);
  files = async () => (await this.data.list("watches/")).map(({ key }) => key);

  async run() {
    const { id } = await this.client.post("/v1/watches/w/runs");
    await this.drain();
    return readReport(this.client, "w", id);
  }

  async job(route, body) {
    const job = await this.client.post(route, body);
    await this.drain();
    return (await this.client.finish(job)).result;
  }
}

export const newsIn = ({ run }) => Object.fromEntries(Object.entries(run.counts).filter(([, count]) => count > 0));
