// The table of records: its counts, its links and its address.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { longNames, mostlyHealthy } from "./studies.js";
import { PHONE, built, open, project } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const example = built("example", project("data"));
const large = built("large", mostlyHealthy);
const labelled = built("labelled", longNames, "--by", "concurrency");

/** The visible rows, each by its columns' names. @type {(page: Page) => Promise<Record<string, string>[]>} */
const shown = (page) =>
  page.evaluate(() => {
    const [head, ...rows] = /** @type {HTMLTableElement} */ (document.getElementById("record-table")).rows;
    const names = [...head.cells].map((cell) => cell.textContent?.split(",")[0]);
    const named = (/** @type {HTMLTableRowElement} */ row) => [...row.cells].map((cell, place) => [names[place], cell.title || cell.textContent]);
    return rows.filter((row) => row.checkVisibility()).map((row) => Object.fromEntries(named(row)));
  });

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const menu = (page, name) => page.locator("#record-filter label", { hasText: new RegExp(`^${name} `) }).locator("select");

/** @type {(page: Page, name: string) => Promise<string | null>} */
const chosen = (page, name) => menu(page, name).locator("option:checked").textContent();

/** Waits for the count to read so, and checks that as many rows are in view. @type {(page: Page, text: string, rows: number) => Promise<void>} */
async function counts(page, text, rows) {
  await page.getByText(text).waitFor({ timeout: 5000 }).catch(() => {});
  assert.equal(await page.locator("output").textContent(), text);
  assert.equal((await shown(page)).length, rows);
}

test("rare records are all kept, and each count says how many match and how many are shown", async () => {
  const { page, trouble } = await open(large);
  await counts(page, "5,000 of 5,000 records match. 1,500 of them are shown.", 1500);
  await menu(page, "outcome").selectOption("disagreed");
  await counts(page, "3 of 5,000 records match. All 3 are shown.", 3);
  await menu(page, "outcome").selectOption("failed");
  await counts(page, "166 of 5,000 records match. All 166 are shown.", 166);
  await page.getByLabel("Search").fill("TIMEOUT");
  await counts(page, "166 of 5,000 records match. All 166 are shown.", 166);
  await menu(page, "mode").selectOption("mcp_only");
  await counts(page, "0 of 5,000 records match.", 0);
  await page.getByRole("button", { name: "Show all" }).click();
  await page.getByLabel("Search").fill("timeout");
  await counts(page, "166 records on this page match, and are shown. More may match among the 3,500 that it has no room for.", 166);
  assert.deepEqual(trouble, []);
});

test("a count of agreement or failure leads to just the exceptions", async () => {
  const { page } = await open(large);
  await page.$$eval("details", (folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
  await page.getByRole("link", { name: "2,331 of 2,334" }).first().click();
  await counts(page, "3 of 5,000 records match. All 3 are shown.", 3);
  assert.deepEqual((await shown(page)).map((record) => record.case), ["c301", "c1501", "c2401"]);
  await page.getByRole("link", { name: "166 of 2,500" }).first().click();
  await counts(page, "166 of 5,000 records match. All 166 are shown.", 166);
});

test("a figure of a group leads to the records with that label", async () => {
  const { page } = await open(labelled);
  await page.$$eval("details", (folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
  await page.locator('a[data-filter$="v103&concurrency=16"]').first().click();
  await page.getByText("105 of 5,040 records match.").waitFor();
  const kinds = new Set((await shown(page)).map((record) => `${record.mode.slice(-4)} ${record.concurrency}`));
  assert.deepEqual([...kinds], ["v103 16"]);
  assert.equal(await chosen(page, "concurrency"), "16");
});

test("reload, Back and a shared link give the same menus and rows", async () => {
  const { page, trouble } = await open(example, { viewport: PHONE });
  /** @type {{inputs: {records: number}[]}} */
  const { inputs } = JSON.parse(readFileSync(example.replace(/index.html$/, "summary.json"), "utf8"));
  const all = inputs.reduce((sum, input) => sum + input.records, 0);
  await page.$$eval("details", (folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
  const figure = page.locator('a[data-filter="mode=verified&run=cold&class=normal"]').first();
  await figure.click();
  // The example has 24 normal cases.
  await counts(page, `24 of ${all.toLocaleString("en")} records match. All 24 are shown.`, 24);
  assert.ok(await page.$eval("#record-table", (table) => table.getBoundingClientRect().top < innerHeight));
  const behind = await shown(page);
  assert.deepEqual(new Set(behind.map((record) => [record.run, record.mode, record.class].join())), new Set(["cold,verified,normal"]));

  await page.getByRole("button", { name: /^time,/ }).click();
  const sorted = await shown(page);
  /** @type {(records: Record<string, string>[]) => number[]} */
  const times = (records) => records.map((record) => Number(record.time.replaceAll(",", "")));
  assert.deepEqual(times(sorted), times(behind).sort((a, b) => a - b));
  await menu(page, "outcome").selectOption("unverified");
  const unverified = `1 of ${all.toLocaleString("en")} records matches. It is shown.`;
  await page.reload();
  await counts(page, unverified, 1);
  assert.deepEqual([await chosen(page, "run"), await chosen(page, "outcome")], ["cold", "unverified"]);
  const shared = await open(example, {}, new URL(page.url()).hash);
  assert.deepEqual((await shown(shared.page)).map((record) => record.case), ["pln-sek-nok-dkk"]);

  await page.goBack();
  await counts(page, `24 of ${all.toLocaleString("en")} records match. All 24 are shown.`, 24);
  assert.deepEqual([await chosen(page, "outcome"), await shown(page)], ["all", sorted]);
  await page.goForward();
  await counts(page, unverified, 1);
  assert.deepEqual(trouble, []);
});

test("an address that no menu offers still shows in the menus", async () => {
  const { page } = await open(labelled, {}, "#records?concurrency=1&concurrency=4&run!=night-2&outcome=failed&colour=red");
  // One mode fails 7 of its 35 records in each run and group.
  await counts(page, "28 of 5,040 records match. All 28 are shown. This table cannot filter by colour.", 28);
  assert.deepEqual([await chosen(page, "concurrency"), await chosen(page, "run")], ["1 or 4", "not night-2"]);
});

test("a study has only the columns and menus that tell its records apart", async () => {
  const { page } = await open(built("plain", [1.5, 2.5, 3.5].map((elapsed_ms) => ({ mode: "a", elapsed_ms }))));
  assert.deepEqual(Object.keys((await shown(page))[0]), ["time", "outcome", "source"]);
  assert.equal(await page.locator("select:visible").count(), 0);
});
