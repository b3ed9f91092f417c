import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { article, product } from "../watches/service/pages.ts";

// What the freezing script and the test share. Frozen folders hold these addresses and pages, so neither may change.

const PORT = 24150;
export const OURS = `http://127.0.0.1:${PORT}/ours/`;
export const THEIRS = `http://127.0.0.1:${PORT}/theirs/`;
export const FIXTURES = new URL("fixtures/", import.meta.url);

export async function listenAt(server: Server, port: number) {
  // Another run of the tests may have the port for a moment.
  for (let attempt = 1; !server.listening; attempt++) {
    await once(server.listen(port, "127.0.0.1"), "listening").catch((error) =>
      attempt < 60 ? sleep(1000) : Promise.reject(error),
    );
  }
}

/** Two made-up potteries. */
export async function servePotteries() {
  const state = { price: 14.5 };
  const pages = (): Record<string, string> => ({
    "/ours/": article("Our pottery", "We throw plates and bowls."),
    "/theirs/": article("Pottery", "We throw plates, and teach raku and glazing.", "/theirs/mug"),
    "/theirs/mug": product("mug", state.price),
  });
  const server = createServer(({ url = "" }, response) => {
    const page = pages()[url];
    response.writeHead(page ? 200 : 404, { "content-type": "text/html" }).end(page);
  });
  await listenAt(server, PORT);
  return Object.assign(state, { close: () => server.close().closeAllConnections() });
}

/** Without what may differ between runs or releases: the search's own figures, and the last digits of a sum. */
export const comparable = (answer: unknown) =>
  JSON.parse(JSON.stringify(answer), (name, value) => {
    if (name === "stats") return undefined;
    return typeof value === "number" ? Number(value.toPrecision(9)) : value;
  });
