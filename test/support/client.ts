import { Client, pause, type QueryValues } from "../../lib/clients/api-client/client.ts";

/** Also takes routes as plain URLs, as an outside script would write them. */
export class TestClient extends Client {
  get<Reply>(route: string, query?: QueryValues): Promise<Reply> {
    return this.request("GET", route, { query });
  }

  post<Reply>(route: string, body: unknown = {}, query?: QueryValues): Promise<Reply> {
    return this.request("POST", route, { body, query });
  }

  async getAll<Entry>(route: string, name: string, query: QueryValues = {}): Promise<Entry[]> {
    const page = await this.get<Record<string, Entry[]> & { next?: string }>(route, query);
    return [
      ...page[name],
      ...(page.next ? await this.getAll<Entry>(route, name, { ...query, cursor: page.next }) : []),
    ];
  }

  async poll<Reply>(route: string, isOver: (reply: Reply) => boolean, query?: QueryValues): Promise<Reply> {
    for (; ; await pause(50)) {
      const reply = await this.get<Reply>(route, query);
      if (isOver(reply)) return reply;
    }
  }
}
