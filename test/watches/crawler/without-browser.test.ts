import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "../../../lib/platform/platform.ts";
import { PageRenderer } from "../../../lib/watches/rendering/page-renderer.ts";
import { page as read } from "../pages/made-up.ts";
import { fetcherFor, page, paths, watch } from "./site.ts";

const SCRIPT = "<script src=/app.js></script>";
const SHELL = `<div id=root></div>${SCRIPT}`;
const PROSE = `<p>${"We throw every pot by hand, and fire it twice. ".repeat(40)}</p>`;

test.each([
  ["an empty mount above a long footer", `${SHELL}<footer>${PROSE}</footer>`, true],
  ["a list that is yet to be filled", `<h1>Our pots</h1><ul id=pots></ul>${SCRIPT}`, true],
  ["a price that is yet to be filled", `<h1>Mug</h1><span class=price></span>${PROSE}${SCRIPT}`, true],
  ["a template's braces", `<h1>Mug</h1><p>Only {{ price }}</p>${SCRIPT}`, true],
  ["tabs that have no panels yet", `<p role=tab>Mugs<p role=tab>Jugs<p role=tabpanel>Mug €8</p>${SCRIPT}`, true],
  [
    "a script that writes at a click",
    "<h1>Mug</h1><p id=p>€8</p><script>p.onclick = () => (p.innerText = 9)</script>",
    true,
  ],
  ["a blog's link to sign in", `<h1>Glazes</h1>${PROSE}<a href="#/portal/signin">Sign in</a>${SCRIPT}`, undefined],
  ["an article with a chat box", `<h1>Glazes</h1>${PROSE}${SHELL}`, undefined],
  ["little text and a box for search results", `<input><ul id=search-results></ul><h1>Docs</h1>${SCRIPT}`, undefined],
  ["an empty list and no script", "<h1>Our pots</h1><ul id=pots></ul>", undefined],
])("a page with %s wants a browser: %s", (_, html, wanted) => {
  expect(read(html).wantsBrowser).toBe(wanted);
});

test("with no browser installed a page is flagged, with the command that installs one", async () => {
  vi.stubEnv("COMPSET_CHROMIUM", "/no/such/browser");
  onTestFinished(() => void vi.unstubAllEnvs());
  const renderer = new PageRenderer();
  const site = await watch({ "/": page("Home", "/shop"), "/shop": SHELL }, {}, (server) => ({
    render: (request) =>
      renderer.handle(
        { ...request, session: "a" },
        { network: { open: () => fetcherFor(server) }, clock: systemClock },
      ),
  }));
  const { state, reasons, changes } = await site.run();
  expect([state, paths(changes.needsBrowser)]).toEqual(["partial", ["/shop"]]);
  expect(reasons).toEqual([expect.stringMatching(/run: npx playwright-core@[\d.]+ install chromium$/)]);
});

test("a site is not taken to have changed or gone down while its browser is missing", async () => {
  let price = 8;
  const shown = ({ url }) => (url.endsWith("/mug") ? `<h1>Mug</h1><p>€${price}</p>` : page("Home", "/mug"));
  let render = async (request) => ({ document: gzipSync(shown(request)).toString("base64") });
  const site = await watch({ "/": SHELL, "/mug": SHELL }, {}, () => ({ render: (request) => render(request) }));
  await site.run();
  const working = render;
  render = async () => ({ failure: "there is none", hasNoBrowser: true });
  price = 9;
  const { state, news } = await site.run();
  expect([state, news]).toEqual(["partial", {}]);
  render = working;
  expect((await site.run()).news).toEqual({ prices: [expect.objectContaining({ from: 8, to: 9 })] });
});
