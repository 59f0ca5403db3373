// Opens reports from disk in Chromium. PAGES lists more of them to check, with spaces between.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const example = fileURLToPath(new URL("../../reports/index.html", import.meta.url));
const pages = [example, ...(process.env.PAGES ?? "").split(" ").filter(Boolean)];
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
});
after(() => browser.close());

async function open(file, options) {
  const page = await browser.newPage(options);
  const url = pathToFileURL(resolve(file)).href;
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  return { page, trouble };
}

const shownRecords = (page) =>
  page.$$eval("#record-table tbody tr:not([hidden])", (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** The labels that leave their chart or lie on another. */
function misplacedLabels() {
  const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  return [...document.querySelectorAll("svg")].flatMap((chart) => {
    const frame = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    const isOutside = (box) => box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom;
    return labels
      .filter(([, box], place) => isOutside(box) || labels.slice(0, place).some(([, other]) => overlap(box, other)))
      .map(([text]) => text);
  });
}

for (const file of pages) {
  for (const colorScheme of ["light", "dark"]) {
    test(`${file} fits a phone and is accessible in ${colorScheme}`, async () => {
      const { page, trouble } = await open(file, { colorScheme, viewport: { width: 390, height: 844 } });
      await page.$$eval("details", (folds) => folds.forEach((fold) => (fold.open = true)));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
      assert.deepEqual(await page.evaluate(misplacedLabels), []);
      const paper = await page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
      assert.equal(paper === "rgb(255, 255, 255)", colorScheme === "light");
      assert.equal(await page.$eval("svg rect", (rect) => getComputedStyle(rect).fill), paper);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter((violation) => ["serious", "critical"].includes(violation.impact));
      assert.deepEqual(serious.map((violation) => `${violation.id}: ${violation.nodes[0].html}`), []);
      assert.deepEqual(trouble, []);
      await page.close();
    });
  }
}

test("a figure leads to its records, which can be filtered and sorted", async () => {
  const { page, trouble } = await open(example, { viewport: { width: 390, height: 844 } });
  const figure = page.locator('#run-cold a[data-mode1="verified"][data-class="normal"]').first();
  const median = await figure.textContent();
  await figure.click();
  assert.ok(await page.$eval("#record-table", (table) => table.getBoundingClientRect().top < innerHeight));
  const behind = await shownRecords(page);
  // The example has 24 normal cases.
  assert.deepEqual(behind.map((record) => record.slice(0, 3).join()), Array(24).fill("cold,verified,normal"));
  assert.ok(behind.some((record) => record[4] === median));

  await page.getByRole("button", { name: "Time" }).click();
  const times = (records) => records.map((record) => Number(record[4].replaceAll(",", "")));
  assert.deepEqual(times(await shownRecords(page)), times(behind).sort((a, b) => a - b));

  await page.getByLabel("Outcome").selectOption("unverified");
  assert.deepEqual((await shownRecords(page)).map((record) => record[3]), ["pln-sek-nok-dkk"]);

  await page.getByRole("button", { name: "Show all" }).click();
  await page.getByLabel("Case or cause").fill("WRONG-quote");
  // One case, in three modes of two runs.
  assert.equal((await shownRecords(page)).length, 6);
  assert.deepEqual(trouble, []);
});

test("every figure reads without JavaScript", async () => {
  const figures = async (javaScriptEnabled) => {
    const { page } = await open(example, { javaScriptEnabled });
    return page.locator("td:visible, dd:visible").allTextContents();
  };
  const plain = await figures(false);
  assert.ok(plain.length > 1000);
  assert.deepEqual(plain, await figures(true));
});
