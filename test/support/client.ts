import { Client, pause } from "../../lib/clients/api-client/client.ts";

/** Also takes routes as plain URLs, as an outside script would write them. */
export class TestClient extends Client {
  get(route, query) {
    return this.request("GET", route, { query });
  }

  post(route, body = {}, query = {}) {
    return this.request("POST", route, { body, query });
  }

  async getAll(route, name, query = {}) {
    const page = await this.get(route, query);
    return [...page[name], ...(page.next ? await this.getAll(route, name, { ...query, cursor: page.next }) : [])];
  }

  async poll(route, isOver, query) {
    for (; ; await pause(50)) {
      const reply = await this.get(route, query);
      if (isOver(reply)) return reply;
    }
  }
}
