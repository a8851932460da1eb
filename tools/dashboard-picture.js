// Redraws docs/images/dashboard.png from sample data. Run with: npm run build && node tools/dashboard-picture.js
import { startSampleDaemon } from "../bench/sample-daemon.js";
import { launchBrowser } from "../test/support/browser.js";

const browser = await launchBrowser();
const daemon = await startSampleDaemon(400);
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, deviceScaleFactor: 1.5 });
  await page.goto(daemon.link);
  await page.screenshot({ path: "docs/images/dashboard.png", fullPage: true });
} finally {
  await browser.close();
  await daemon.stop();
}
