// Redraws docs/images/dashboard.png from sample data. Run with: npm run build && node tools/dashboard-picture.js
import { cleanUp } from "../bench/support/cleanup.js";
import { startDaemon } from "../bench/support/daemon.js";
import { sampleProject } from "../bench/support/sample.js";
import { launchBrowser } from "../test/support/browser.js";

const browser = await launchBrowser();
try {
  const project = await sampleProject(400);
  await startDaemon(project);
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, deviceScaleFactor: 1.5 });
  await page.goto((await project.runleash("dashboard")).stdout);
  await page.screenshot({ path: "docs/images/dashboard.png", fullPage: true });
} finally {
  await browser.close();
  await cleanUp();
}
