// Remakes the README's picture: npx tsx scripts/screenshot.ts
import { inPackage } from "../lib/platform/package-root.ts";
import { card, settled, startApp } from "../test/clients/web/support.ts";

const app = await startApp();
try {
  await app.loadSampleMarket();
  const page = await app.open("/markets/sample?item=harbour-view");
  await settled(page);
  const list = await card(page, "Closest rivals").boundingBox();
  if (!list) throw new Error("The list is not on the page.");
  const clip = { x: 0, y: 0, width: 1280, height: list.y + list.height + 12 };
  await page.screenshot({ path: inPackage("docs", "images", "competitors.png"), fullPage: true, clip });
} finally {
  await app.close();
}
