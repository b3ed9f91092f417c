import { expect, it } from "vitest";
import { withChurn } from "../../../lib/watches/changes/churn.ts";
import { crawlOf, page, runs, site } from "../pages/made-up.ts";

const between = (before, after) => runs(site({ "/": before }), site({ "/": after }))[0];
const FRAME = '<nav><a href="/">Home</a> <a href="/a">Shop</a></nav><footer>© Shop, 1 Quay Street</footer>';
const OFFER = '<p itemscope><span itemprop="name">Cup</span> <span itemprop="price">5</span></p>';

it.each([
  ["The time is 10:00", "The time is 10:30"],
  ["Posted 3 hrs. ago", "Posted last week"],
  ["3 ore fa", "un giorno fa"],
  ["3 uur geleden", "2 dagen geleden"],
  ["för 3 timmar sedan", "för 4 timmar sedan"],
  ["3 godziny temu", "5 godzin temu"],
  ["3 часа назад", "5 часов назад"],
  ["3時間前", "1日前"],
  ["<nav><a href=/a>Tea</a> <a href=/b>Cake</a></nav><p>Hi", "<nav><a href=/b>Cake</a> <a href=/a>Tea</a></nav><p>Hi"],
  ["<p>1<p>Tea<p>2<p>Cake<p>3<p>Jam", "<p>1<p>Jam<p>2<p>Tea<p>3<p>Cake"],
  ["<table><tr><td>Mug<td>€8</table>", "<div>Mug</div><div>€8</div>"],
])("%j to %j is no change", (before, after) => {
  expect(between(before, after)).toEqual({});
});

it.each([
  ["Check-in time is 15:00", "Check-in time is 14:00"],
  ["Open today: 9:00–17:00", "Open today: 10:00–17:00"],
  ["Closes today at 18:00", "Closes today at 20:00"],
  ["Kayak tour at 9:40", "Kayak tour at 10:10"],
  ["Sauna 16:00", "Sauna 16:20"],
  ["Departs 09:10:00", "Departs 09:40:00"],
  ["Time: 19:00", "Time: 20:00"],
  ["Ships in 3 days", "Ships in 5 days"],
  ["3日前までキャンセル無料", "7日前までキャンセル無料"],
])("%j to %j is a change", (before, after) => {
  expect(between(before, after)).toMatchObject({ changed: [{ removed: [before], added: [after] }] });
});

it("watches a price in the same sentence as a token that churns", () => {
  const run = (price, ...tokens) =>
    crawlOf([withChurn(...tokens.map((token) => page(`<p>Mug €${price} (request ${token})</p>`)))]);
  const [quiet, news] = runs(run(8, "a8f3", "77bc1"), run(8, "0e0e", "f9"), run(9, "c4d", "5aa2"));
  expect([quiet, news.changed?.length]).toEqual([{}, 1]);
});

it.each([
  ["after a counter", (n) => `Visitors: ${n}`, (n) => `Visitors: ${n}. Parking is now free`],
  ["after a rotating quote", (n) => `“${"Ho ".repeat(n)}hum.” Mug €8`, (n) => `“${"Ho ".repeat(n)}hum.” Mug €9`],
])("sees an edit %s in the same block", (_, before, after) => {
  const run = (text, n) => crawlOf([withChurn(page(text(n)), page(text(n + 1)))]);
  const [quiet, news] = runs(run(before, 1), run(before, 3), run(after, 5));
  expect([quiet, news.changed?.[0].added]).toEqual([{}, [after(5)]]);
});

it.each([
  "<h1>404 – Oops, wrong turn</h1>",
  "<h1>Error 404: the tide took it</h1>",
  "<h1>Nothing to see here</h1>",
  "<h1>There's nothing here</h1>",
  "<h1>Looks like you're lost</h1>",
  "<h1>Page removed</h1>",
  "<h1>This page is no more</h1>",
  "<h1>This content isn't available</h1>",
  "<h1>This plan has been discontinued</h1>",
  "<h1>Sorry, we couldn't find anything at this address</h1>",
  "<h1>We looked everywhere, but that page is missing</h1>",
  "<h1>Whoops, our bad...</h1><p>The page you requested was not found, and we have a fine guess why.</p>",
  "<h1>Shop</h1><h2>404</h2><p>Try the search.</p>",
  "<h1>Shop</h1><p>Sorry, we can't find that.</p>",
  "<h1>Diese Seite gibt es nicht mehr</h1>",
  "<h1>Esta página ya no está disponible</h1>",
  "<h1>Deze pagina bestaat niet</h1>",
  "<h1>Sayfa bulunamadı</h1>",
  "<h1>페이지를 찾을 수 없습니다</h1>",
  `<h1>Page not found</h1>${OFFER}`,
  '<body class="error404"><h1>Hoppla</h1>',
  '<meta name="prerender-status-code" content="404"><h1>Hoppla</h1>',
  '<link rel="canonical" href="/404.html"><h1>Hoppla</h1>',
])("%s says that a page is gone", (html) => {
  expect(page(html).condition).toBe("gone");
});

it.each([
  ["ok", "<h1>Can't find what you're looking for?</h1><p>Call us.</p>"],
  ["ok", "<h1>Orders</h1><p>If we can't find what you need, we order it.</p>"],
  ["ok", "<h1>Help</h1><p>If the page you requested was not found, write to us.</p>"],
  ["ok", "<h1>404 Harbour Street</h1><p>Two bedrooms.</p>"],
  ["ok", "<h1>The booking fee has been removed</h1><p>Book direct.</p>"],
  ["ok", "<p>The room service charge has been removed.</p>"],
  ["ok", "<p>Our summer offer has expired, but mugs are still €8.</p>"],
  ["ok", "<h1>Contact</h1><p>Write to us.</p><div class=g-recaptcha></div>"],
  ["ok", "<p>Blue mug</p><noscript>Turn on scripts to buy</noscript>"],
  ["ok", `<h1>This product is no longer available</h1>${OFFER}`],
  ["challenge", "<h1>shop.test</h1><h2>Performing security verification</h2>"],
  ["challenge", "<p>Please complete the CAPTCHA to continue.</p>"],
  ["challenge", "<p>Please wait while we verify your browser.</p>"],
  ["challenge", "<h1>Bot check</h1>"],
  ["challenge", "<h1>Rate limit exceeded</h1>"],
  ["challenge", "<title>Einen Moment bitte…</title><p>Bestätigen Sie, dass Sie ein Mensch sind.</p>"],
  ["challenge", "<h1>Vérifiez que vous êtes humain</h1>"],
  ["needs-browser", "<div class=cf-turnstile></div><script src=/turnstile/v0/api.js></script>"],
  ["outage", "<h1>503 Service Temporarily Unavailable</h1>"],
  ["outage", "<h1>Scheduled maintenance</h1><p>Back at noon.</p>"],
  ["outage", "<h1>Back soon!</h1>"],
  ["outage", "<h1>Sitio en mantenimiento</h1>"],
  ["outage", "<p>Sorry, something went wrong. Please try again later.</p>"],
  ["needs-browser", `${FRAME}<div id=shop></div><noscript>Please enable JavaScript</noscript>`],
  ["needs-browser", "<div id=shop></div><noscript>Bitte aktivieren Sie JavaScript</noscript><a href=/>Start</a>"],
])("finds the condition %s in %s", (condition, html) => {
  expect(page(html).condition).toBe(condition);
});

it.each([
  '//<![CDATA[ {"price": 14.5} //]]>',
  '{"name": "The 12" plate", "price": 14.5}',
  '{"price": 14,50, "priceCurrency": "EUR"}',
  "{&quot;price&quot;: 14.5}",
  "{'price': '14.5'}",
])("reads the price in the JSON-LD %s", (json) => {
  expect(page(`<script type="application/ld+json">${json}</script>`).offers).toMatchObject([{ price: 14.5 }]);
});

it.each([
  ["€14<sup>50</sup>", 14.5],
  ["1.299,<sup>95</sup> €", 1299.95],
  ["<del>€14</del> <ins>€12</ins>", 12],
  ["₹१,१९,९००", 119_900],
  ["1万2,000円", 12_000],
  ["1.2万", 12_000],
  ["Free", 0],
])("reads the price %s as %d", (html, price) => {
  expect(page(`<span itemprop=price>${html}</span>`).offers).toMatchObject([{ price }]);
});

it("sees quantities that trade places", () => {
  const { changed } = between("<dt>Beds<dd>4<dt>Baths<dd>2", "<dt>Beds<dd>2<dt>Baths<dd>4");
  expect(changed).toMatchObject([{ removed: ["4", "2"], added: ["2", "4"] }]);
});
