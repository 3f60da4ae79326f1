// Uses a page as a reader would, in Chromium, and prints what it saw as JSON.
// With SCREENSHOTS set to a folder, it leaves its pictures there.

import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
/** @type {Record<string, import("playwright-core").BrowserContextOptions>} */
const DEVICES = {
  desktop: { viewport: { width: 1280, height: 900 }, colorScheme: "light" },
  phone: { viewport: { width: 375, height: 740 }, colorScheme: "dark", deviceScaleFactor: 2 },
};

/**
 * Plays the film on show, and then steps through all of it from the keyboard.
 * @param {import("playwright-core").Locator} viewer
 */
async function watch(viewer) {
  const slider = viewer.locator("input");
  const picture = () => viewer.locator("canvas").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  const opening = await picture();
  await viewer.press(" ");
  await viewer.locator(".heading span").filter({ hasNotText: /^0 / }).waitFor();
  await viewer.press("Home");
  const rewinds = (await picture()) === opening;
  // One call for all the frames: a round trip for each would take minutes.
  const { headings, reasons } = await viewer.evaluate((root) => {
    const [headings, reasons] = [new Set(), new Set()];
    const { max } = /** @type {HTMLInputElement} */ (root.querySelector("input"));
    for (let frame = 0; frame < Number(max); frame++) {
      root.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      headings.add(root.querySelector(".heading strong")?.textContent);
      root.querySelectorAll(".thinking li").forEach((step) => reasons.add(step.textContent));
    }
    return { headings: [...headings], reasons: [...reasons] };
  });
  return {
    headings,
    reasons,
    rewinds,
    isAtEnd: (await slider.inputValue()) === (await slider.getAttribute("max")),
    boardChanged: (await picture()) !== opening,
    log: await viewer.locator(".log li").allTextContents(),
    roster: await viewer.locator(".roster button").evaluateAll((buttons) =>
      Object.fromEntries(buttons.map((button) => [button.children[1].textContent, button.children[2].textContent]))),
  };
}

/** @type {(browser: import("playwright-core").Browser, file: string, device: string) => Promise<object>} */
async function visit(browser, file, device) {
  const [page, address] = [await browser.newPage(DEVICES[device]), pathToFileURL(file).href];
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("request", (request) => request.url() !== address && complaints.push(`a request for ${request.url()}`));
  await page.goto(address);
  const films = [];
  // One device is enough to go through every frame.
  for (const viewer of device === "desktop" ? await page.locator(".viewer").all() : []) {
    for (const tab of await viewer.locator(".tabs button").all()) {
      await tab.dispatchEvent("click");
      films.push({ title: await tab.textContent(), ...(await watch(viewer)) });
    }
  }
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${path.parse(file).name}-${device}.png`), fullPage: true });
  }
  const seen = await page.evaluate(() => ({
    text: document.body.innerText,
    background: getComputedStyle(document.documentElement).backgroundColor,
    overflows: document.documentElement.scrollWidth > innerWidth,
    scripts: document.querySelectorAll("script:not([type='application/json'])").length,
  }));
  await page.close();
  return { ...seen, complaints, films };
}

const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
if (!executablePath) throw new Error("there is no chromium on PATH; install it, or name it in CHROMIUM");
const browser = await chromium.launch({ executablePath, args: QUIET });
try {
  const file = process.argv[2];
  console.log(JSON.stringify({ desktop: await visit(browser, file, "desktop"), phone: await visit(browser, file, "phone") }));
} finally {
  await browser.close();
}
