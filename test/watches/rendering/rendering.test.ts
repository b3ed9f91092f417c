import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../../lib/platform/platform.ts";
import { RENDER_LIMITS } from "../../../lib/watches/rendering/limits.ts";
import { PageRenderer } from "../../../lib/watches/rendering/page-renderer.ts";
import { fetcherFor, page, paths, redirect, watch } from "../crawler/site.ts";
import { json, script, shell } from "./scripted-sites.ts";

const shared = new PageRenderer();
const release = (renderer) => renderer.handle({ session: "tests", release: true }, {});
afterAll(() => release(shared));

/** A watched site whose pages go to a real Chromium. Every socket that the guard opens leads to the site's server. */
async function rendered(routes, settings = {}, { renderer = shared, resolve = undefined } = {}) {
  const fetchers = [];
  const site = await watch(routes, settings, (server) => {
    const open = () => fetchers[fetchers.push(fetcherFor(server, { resolve })) - 1];
    return {
      render: (request) => renderer.handle({ ...request, session: "tests" }, { network: { open }, clock: systemClock }),
    };
  });
  return Object.assign(site, { dialled: () => fetchers.flatMap(({ dialled }) => dialled) });
}

const textOf = ({ pages }) => pages[0].blocks;
const WELCOME = "<h1>Welcome to the pottery, where all is thrown by hand</h1>";

describe("a rendered page", () => {
  test("has what a visitor sees: late, lazy and shadow text, and none that is hidden", async () => {
    const styles = `<style>.none { display: none } .ghost { visibility: hidden } .clear { opacity: 0 } .old { text-decoration: line-through }
      .away { position: absolute; left: -9999px } .reader { position: absolute; width: 1px; height: 1px; overflow: hidden }</style>`;
    const hidden = ["none", "ghost", "clear", "away", "reader"]
      .map((name) => `<p class=${name}>Hidden by ${name}</p>`)
      .join("");
    const site = await rendered({
      "/": shell(
        `show('${WELCOME}${hidden}<p>Jug <span class=old>€20</span> €15</p><div id=host>light</div><div id=far style="margin-top:3000px"></div>');
        host.attachShadow({ mode: "open" }).innerHTML = "<p>Shadow and <slot></slot></p>";
        new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (far.textContent = "Lazy")).observe(far);
        setTimeout(() => show("<p>Late</p>"), 4000);
        alert("Hello");`,
        styles,
      ),
    });
    const { pages } = await site.run();
    expect(pages[0].blocks.slice(1)).toEqual(["Jug €20 €15", "Shadow and light", "Lazy", "Late"]);
    expect(pages[0].offers).toMatchObject([{ name: "Jug", price: 15, was: 20 }]);
  });

  test("is no change when rendering begins, and its links are followed", async () => {
    const html = shell(`show('${WELCOME}<p>Mug €8</p><a href="/kiln">Kiln</a>')`);
    const site = await rendered({ "/": html, "/kiln": page("Kiln") });
    expect((await site.run({}, { browser: "never" })).changes.needsBrowser).toHaveLength(1);
    const second = await site.run();
    expect([paths(second.pages), second.news]).toEqual([["/", "/kiln"], {}]);
  });

  test("keeps its last copy while its data is down, and the change behind that is reported once", async () => {
    const code = `show('${WELCOME}'); const reply = await fetch("/api"); show(reply.ok ? await reply.json() : "<p>Please try later</p>")`;
    const site = await rendered({ "/": shell(code), "/api": json("<p>Mug €8</p>") });
    await site.run();
    const during = await site.run({ "/api": { status: 503 } });
    expect(during).toMatchObject({ state: "partial", reasons: [expect.stringContaining("/api answered 503")] });
    expect(during.news).toEqual({});
    expect((await site.run({ "/api": json("<p>Mug €9</p>") })).news).toEqual({
      prices: [expect.objectContaining({ from: 8, to: 9 })],
    });
  });

  test("that sends its visitor on is a redirect", async () => {
    const site = await rendered({ "/": shell('location.replace("/en")'), "/en": page("Home") });
    expect(paths((await site.run()).pages)).toEqual(["/en"]);
  });

  test("finds nothing that an earlier visit stored", async () => {
    const code = `show('${WELCOME}' + (localStorage.seen ?? "First") + document.cookie); localStorage.seen = "Again"; document.cookie = "a=b"`;
    const site = await rendered({ "/": shell(code) });
    await site.run();
    expect(textOf(await site.run()).at(-1)).toBe("First");
  });
});

describe("a price is seen", () => {
  const list = (price) => json(`<p>Mug €${price}</p><p>Jug €20</p>`);
  const fill = (url) => `out.innerHTML += await (await fetch("${url}")).json()`;
  const plain = (body, code) => `${WELCOME}<p>Bowl €5</p>${body}<div id=out></div><script>${code}</script>`;
  test.each([
    [
      "after a switch",
      plain("<button id=b>Yearly</button>", `b.onclick = async () => { out.innerHTML = ""; ${fill("/api")} }`),
    ],
    [
      "after Load more, thrice",
      plain(
        "<button id=b>Load more</button>",
        `let n = 0; b.onclick = async () => { if (++n < 3) out.innerHTML += "<p>Batch " + n; else { b.remove(); ${fill("/api")} } }`,
      ),
    ],
    [
      "after scrolling, thrice",
      plain(
        "",
        `let n = 0; out.style.paddingBottom = "1500px"; onscroll = async () => { if (scrollY + innerHeight < document.documentElement.scrollHeight - 50 || ++n > 3) return;
        if (n < 3) out.innerHTML += "<p style='height:1500px'>Batch " + n; else ${fill("/api")} }`,
      ),
    ],
    [
      "at a route",
      plain('<a href="#/prices">Prices</a>', `(async () => { if (location.hash === "#/prices") ${fill("/api")} })()`),
    ],
    [
      "in a shadow root",
      plain(
        "<x-rates id=x></x-rates>",
        `fetch("/api").then(async (reply) => (x.attachShadow({ mode: "open" }).innerHTML = await reply.json()))`,
      ),
    ],
  ])("%s", async (_, html) => {
    const site = await rendered({ "/": html, "/api": list(8) });
    await site.run();
    const { state, news } = await site.run({ "/api": list(9) });
    expect([state, news]).toEqual(["ok", { prices: [expect.objectContaining({ name: "Mug", from: 8, to: 9 })] }]);
  });

  test.each(["/api", "/b.js"])("and is no new offer after a first run in which %s failed", async (path) => {
    // The renderer keeps scripts from one test to the next.
    const code = path === "/api" ? "/a.js" : path;
    const routes = {
      "/": `${WELCOME}<div id=products></div><div id=out></div><script type=module src=${code}></script>`,
      [code]: script(fill("/api")),
      "/api": list(8),
    };
    const site = await rendered({ ...routes, [path]: { status: 503 } });
    expect((await site.run()).changes.unseen).toMatchObject([
      { reason: expect.stringContaining(`${path} answered 503`) },
    ]);
    const { state, news } = await site.run(routes);
    expect([state, news]).toEqual(["ok", {}]);
  });
});

describe("a page's requests", () => {
  test("keep to robots.txt and the pace, and a crawl loads each script once", async () => {
    const code = `await import("/paced.js"); await Promise.allSettled(["/a", "/private/b", "/moved"].map((url) => fetch(url))); show('${WELCOME}')`;
    const routes = {
      "/robots.txt": "User-agent: *\nDisallow: /private/",
      "/": shell(code),
      "/paced.js": script(""),
      "/a": "a",
    };
    const site = await rendered({ ...routes, "/moved": redirect("/private/c") }, { delayMs: 120 });
    await site.run();
    expect(site.asked()).toContain("/moved");
    expect(site.asked().filter((url) => /private|paced/.test(url))).toEqual(["/paced.js"]);
    const gaps = site.requests.slice(1).map(({ at }, before) => at - site.requests[before].at);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(120);
    expect(new Set(site.requests.map(({ headers }) => headers["user-agent"].split("/")[0]))).toEqual(
      new Set(["Compset"]),
    );
  });

  test("of every kind pass the guard or go nowhere", async () => {
    const contacts = [];
    const tcp = createServer((socket) => contacts.push("tcp") && socket.destroy()).listen(0, "127.0.0.1");
    const udp = createSocket("udp4", () => contacts.push("udp")).bind(0, "127.0.0.1");
    await Promise.all([once(tcp, "listening"), once(udp, "listening")]);
    onTestFinished(() => void [tcp.close(), udp.close()]);
    const [host, udpHost] = [tcp, udp].map((listener) => `127.0.0.1:${listener.address().port}`);
    const inWorker = `fetch("http://${host}/worker").catch(() => {}); new WebSocket("ws://${host}/worker")`;
    const code = `const url = "http://${host}/";
      const attempts = [
        () => fetch(url), () => fetch(url, { method: "POST", keepalive: true }), () => fetch("http://inside.test/"), () => fetch("/bounce"),
        () => new WebSocket("ws://${host}/"), () => new WebSocket("ws://localhost:${tcp.address().port}/"), () => new EventSource(url),
        () => navigator.sendBeacon(url), () => new WebTransport("https://${udpHost}/").ready, () => open(url), () => import(url),
        () => new Worker("/worker.js"), () => new SharedWorker("/worker.js"), () => navigator.serviceWorker.register("/worker.js"),
        () => new SharedWorker(URL.createObjectURL(new Blob([${JSON.stringify(inWorker)}], { type: "text/javascript" }))),
        () => show(["prefetch", "preconnect", "dns-prefetch", "stylesheet", "manifest"].map((rel) => "<link rel=" + rel + " href=" + url + ">").join("")),
        () => show(["img", "iframe", "video", "embed"].map((name) => "<" + name + " src=" + url + "></" + name + ">").join("")),
        () => root.append(Object.assign(document.createElement("script"), { type: "speculationrules",
          text: JSON.stringify({ prefetch: [{ urls: [url] }], prerender: [{ urls: [url] }] }) })),
        async () => {
          const turn = { urls: "turn:${host}?transport=tcp", username: "a", credential: "b" };
          const peer = (window.peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:${udpHost}" }, turn] }));
          peer.createDataChannel("a");
          await peer.setLocalDescription();
        },
      ];
      for (const attempt of attempts) Promise.resolve().then(attempt).catch(() => {});
      for (let turn = 0; turn < 10; turn++) await fetch("/wait?" + turn);
      show('${WELCOME}');`;
    // The page is on loopback too, where Chromium's own rules would let it do all of this.
    const resolve = async (name) => [name === "inside.test" ? "10.0.0.1" : "93.184.216.34"];
    const routes = { "/": shell(code), "/worker.js": script(inWorker), "/bounce": redirect(`http://${host}/`) };
    const site = await rendered(routes, { url: "http://shop.localhost/", delayMs: 50 }, { resolve });
    expect(await site.run()).toMatchObject({
      pages: [{ condition: "ok" }],
      reasons: [expect.stringContaining("may be incomplete")],
    });
    expect(site.asked()).toEqual(expect.arrayContaining(["/bounce", "/worker.js"]));
    expect([contacts, new Set(site.dialled())]).toEqual([[], new Set(["93.184.216.34:80"])]);
  });

  test("read data, also by POST, and never submit, change or count a visit", async () => {
    const code = `const reply = await fetch("/graphql", { method: "POST", body: "{ pots }" });
      await Promise.allSettled([fetch("/pots/1", { method: "DELETE" }), fetch("//www.google-analytics.com/collect")]);
      navigator.sendBeacon("/beacon"); show('${WELCOME}<form method=post action=/order></form>' + await reply.json()); document.forms[0].submit();`;
    const site = await rendered({ "/": shell(code), "/graphql": ({ body }) => json(`Asked ${body}`) });
    expect(textOf(await site.run()).at(-1)).toBe("Asked { pots }");
    expect(site.asked().join()).not.toMatch(/pots|collect|beacon|order/);
  });

  test("buy and post nothing when we click", async () => {
    const buttons = `<button onclick=fetch("/bought")>Add to bag</button><button onclick=fetch("/posted",{method:"POST"})>Yes</button>
      <button onclick=fetch("/cart/1")>Mine</button><button onclick=fetch("/sizes")>Sizes</button>`;
    const site = await rendered({ "/": shell(`show(\`${WELCOME}${buttons}\`)`) });
    await site.run();
    expect(new Set(site.asked().filter((url) => /bought|posted|cart|sizes/.test(url)))).toEqual(new Set(["/sizes"]));
  });

  test("end at their limit", async () => {
    const site = await rendered({ "/": shell('for (let turn = 0; ; turn++) await fetch("/more?" + turn)') });
    expect((await site.run()).reasons.join()).toContain(`over ${RENDER_LIMITS.requests} requests`);
    expect(site.asked().filter((url) => url.startsWith("/more"))).toHaveLength(RENDER_LIMITS.requests);
  });
});

test.each([
  ["never ends", "for (;;);", { seconds: 3 }, "had not settled after 3 seconds"],
  ["hoards memory", "window.kept = new Uint8Array(4e8).fill(1); for (;;);", { memoryMb: 300 }, "over 300 MB"],
])("a script that %s is stopped, and its page flagged", async (_, code, allowance, reason) => {
  const renderer = new PageRenderer({ ...RENDER_LIMITS, ...allowance });
  onTestFinished(() => release(renderer));
  const site = await rendered(
    { "/": page("Home", "/app", "/kiln"), "/app": shell(code), "/kiln": page("Kiln") },
    {},
    { renderer },
  );
  const { pages, reasons, changes } = await site.run();
  expect([paths(pages), paths(changes.needsBrowser)]).toEqual([["/", "/app", "/kiln"], ["/app"]]);
  expect(reasons).toEqual([expect.stringContaining(reason)]);
});
