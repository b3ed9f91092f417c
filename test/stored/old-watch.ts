import { createServer } from "node:http";
import { listenAt } from "./frozen.ts";

// The made-up sites behind old-watch.zip, which holds their URLs: a data folder in which release 0.1.0 ran this twice.
//   compset watch add inns --mine ORIGIN/ours/ --rival ORIGIN/theirs/ ORIGIN/shut/ --delay 0 --paused --webhook ORIGIN/hook

const PORT = 24151;

const offer = (price) =>
  JSON.stringify({ "@type": "Product", name: "Diesel", offers: { price, priceCurrency: "EUR" } });

/** Each page holds something that 0.1.0 read otherwise, or not at all. */
const pages = (extra) => ({
  "/ours/": "<title>Our inn</title><p>Rooms by the sea.</p>",
  "/theirs/": `<title>Quay Inn</title><link rel="alternate" type="application/rss+xml" href="feed.xml">
    <p>Every room has a PlayStation and 5G. A PlayStation costs nothing, and nor does 5G.</p>
    <img src="a.jpg" alt="Summer sale"><p>Bergen ${new Date().toISOString().slice(11, 16)}</p>${extra}
    <ul>${["fuel", "rates", "menu"].map((name) => `<li><a href="${name}">See the ${name}</a></li>`).join("")}</ul>`,
  "/theirs/fuel": `<h1>Fuel</h1><script type="application/ld+json">${offer("1.799")}</script>`,
  "/theirs/rates":
    "<h1>Rates</h1><table><tr><td>Single room<td>€80 per night<tr><td>Double room<td>€120 per night</table>",
  "/theirs/menu": Buffer.from("<h1>Menu</h1><p>Cr\xe8me br\xfbl\xe9e and more cr\xe8me</p>", "latin1"),
  "/theirs/feed.xml": `<rss version="2.0"><channel><item><link>http://127.0.0.1:${PORT}/theirs/sauna</link></item></channel></rss>`,
  "/theirs/sauna": "<h1>Sauna</h1><p>The sauna is a page that only the feed names.</p>",
});

export async function serveInns() {
  const state = { extra: "", alerts: 0 };
  const server = createServer(({ url = "", method, headers }, response) => {
    const page = pages(state.extra)[url];
    const etag = url === "/theirs/" ? {} : { etag: '"1"' };
    const type = url.endsWith(".xml") ? "application/rss+xml" : "text/html";
    if (method === "POST") state.alerts++;
    const found = headers["if-none-match"] ? 304 : 200;
    const status = url.startsWith("/shut/") ? 403 : page || method === "POST" ? found : 404;
    response.writeHead(status, { "content-type": type, ...etag }).end(page);
  });
  await listenAt(server, PORT);
  return Object.assign(state, { close: () => server.close().closeAllConnections() });
}
