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

async function loadSite(name: string, ...folders: string[]): Promise<Site> {
  const root = inPackage("examples", "sample-sites");
  const layout = await readFile(join(root, "layout.html"), "utf8");
  const fragments: Record<string, string> = {};
  for (const folder of folders) {
    for (const file of await readdir(join(root, folder))) {
      fragments[basename(file, ".html")] = await readFile(join(root, folder, file), "utf8");
    }
  }
  const { _header: header, _footer: footer, ...pages } = fragments;
  return new Map(
    Object.entries(pages).map(([page, main]) => {
      const parts: Record<string, string> = { name, header, footer, main, title: main.split(/<\/?h1>/)[1] };
      return [page === "index" ? "/" : `/${page}`, layout.replace(/\{\{(\w+)\}\}/g, (_, part) => parts[part])];
    }),
  );
}

async function listen(site: () => Site, port = 0): Promise<Server> {
  const server = createServer(({ url = "" }, response) => {
    const page = site().get(url.split("?")[0]);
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
  let rival = before;
  const ourServer = await listen(() => ours, ports.ours);
  const rivalServer = await listen(() => rival, ports.rival).catch(async (error) => {
    await stop(ourServer);
    throw error;
  });
  const allowHosts = [ourServer, rivalServer].map((server) => `${HOST}:${(server.address() as AddressInfo).port}`);
  return {
    ours: `http://${allowHosts[0]}/`,
    rival: `http://${allowHosts[1]}/`,
    allowHosts,
    showRival(state) {
      rival = state === "before" ? before : after;
    },
    async close() {
      await Promise.all([stop(ourServer), stop(rivalServer)]);
    },
  };
}
