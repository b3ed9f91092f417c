import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { inPackage } from "../../platform/package-root.ts";

export type RivalState = "before" | "after";

export interface SampleSites {
  /** The two sites' addresses. */
  ours: string;
  rival: string;
  /** What the crawler must be allowed to reach. */
  allowHosts: string[];
  showRival(state: RivalState): void;
  close(): Promise<void>;
}

/** Whole pages, by path. */
type Site = Map<string, string>;

const HOST = "127.0.0.1";

/** Each of the two servers also holds one of the sample shop's rivals, under this path. */
export const SHOP_PATH = "/shop/";

const readLayout = (): Promise<string> => readFile(inPackage("examples", "sample-sites", "layout.html"), "utf8");

function laidOut(layout: string, parts: Record<string, string>): string {
  const title = parts.main.split(/<\/?h1>/)[1];
  return layout.replace(/\{\{(\w+)\}\}/g, (_, part) => (part === "title" ? title : (parts[part] ?? "")));
}

type ShopProduct = Record<RivalState, number> & { name: string; sellsOut?: boolean };

async function loadShops(state: RivalState): Promise<Site[]> {
  const layout = await readLayout();
  const file = await readFile(inPackage("examples", "sample-shop", "rivals.json"), "utf8");
  return Object.entries<ShopProduct[]>(JSON.parse(file)).map(([shop, products]) => {
    const pages = products.map(({ name, sellsOut, [state]: price }, at): [string, string] => {
      const availability = sellsOut && state === "after" ? "OutOfStock" : "InStock";
      const data = JSON.stringify({ "@type": "Product", name, offers: { price, priceCurrency: "GBP", availability } });
      const main = `<h1>${name}</h1><p>£${price.toFixed(2)}</p><script type="application/ld+json">${data}</script>`;
      return [`${SHOP_PATH}${at + 1}`, laidOut(layout, { name: shop, main })];
    });
    const links = products.map(({ name }, at) => `<li><a href="${at + 1}">${name}</a></li>`);
    const main = `<h1>Coffee gear</h1><ul>${links.join("")}</ul>`;
    return new Map([...pages, [SHOP_PATH, laidOut(layout, { name: shop, main })]]);
  });
}

async function loadSite(name: string, ...folders: string[]): Promise<Site> {
  const root = inPackage("examples", "sample-sites");
  const layout = await readLayout();
  const fragments: Record<string, string> = {};
  for (const folder of folders) {
    for (const file of await readdir(join(root, folder))) {
      fragments[basename(file, ".html")] = await readFile(join(root, folder, file), "utf8");
    }
  }
  const { _header: header, _footer: footer, ...pages } = fragments;
  return new Map(
    Object.entries(pages).map(([page, main]) => {
      return [page === "index" ? "/" : `/${page}`, laidOut(layout, { name, header, footer, main })];
    }),
  );
}

async function listen(pageAt: (path: string) => string | undefined, port = 0): Promise<Server> {
  const server = createServer(({ url = "" }, response) => {
    const page = pageAt(url.split("?")[0]);
    response.writeHead(page ? 200 : 404, { "content-type": "text/html; charset=utf-8" });
    response.end(page ?? "<h1>Page not found</h1>");
  });
  await once(server.listen(port, HOST), "listening");
  return server;
}

async function stop(server: Server): Promise<void> {
  server.close().closeAllConnections();
  await once(server, "close");
}

/** Serves the two made-up hotel sites on loopback, on free ports unless told which. The rival starts as `before`. */
export async function serveSampleSites({
  ports = {},
}: {
  ports?: { ours?: number; rival?: number };
} = {}): Promise<SampleSites> {
  const [ours, before, after] = await Promise.all([
    loadSite("Harbour View Hotel", "ours"),
    loadSite("Marine Palace", "rival", "rival-before"),
    loadSite("Marine Palace", "rival", "rival-after"),
  ]);
  const states = { before: [before, ...(await loadShops("before"))], after: [after, ...(await loadShops("after"))] };
  let [rival, ...shops] = states.before;
  const ourServer = await listen((path) => ours.get(path) ?? shops[0].get(path), ports.ours);
  const rivalServer = await listen((path) => rival.get(path) ?? shops[1].get(path), ports.rival).catch(
    async (error) => {
      await stop(ourServer);
      throw error;
    },
  );
  const allowHosts = [ourServer, rivalServer].map((server) => `${HOST}:${(server.address() as AddressInfo).port}`);
  return {
    ours: `http://${allowHosts[0]}/`,
    rival: `http://${allowHosts[1]}/`,
    allowHosts,
    showRival(state) {
      [rival, ...shops] = states[state];
    },
    async close() {
      await Promise.all([stop(ourServer), stop(rivalServer)]);
    },
  };
}
