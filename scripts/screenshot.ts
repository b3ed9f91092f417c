// Remakes the README's picture: npx tsx scripts/screenshot.ts
import { inPackage } from "../lib/platform/package-root.ts";
import { settled, startApp } from "../test/clients/web/support.ts";

const app = await startApp();
try {
  await app.loadSampleMarket();
  const page = await app.open("/markets/sample/brief?item=harbour-view&last=12");
  await settled(page);
  const clip = { x: 0, y: 0, width: 1280, height: 1125 };
  await page.screenshot({ path: inPackage("docs", "images", "brief.png"), fullPage: true, clip });
} finally {
  await app.close();
}
