// Opens reports from disk in Chromium. REPORT is the binary that builds those of invented records.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @type {(path: string) => string} */
export const project = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const PHONE = { width: 375, height: 812 };

const scratch = mkdtempSync(join(tmpdir(), "report-browser-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Builds the report of a study and returns its page.
 * @param {string} name
 * @param {string | object[]} study A path, or the records of one JSON Lines file.
 * @param {string[]} options
 */
export function built(name, study, ...options) {
  const path = typeof study === "string" ? study : join(scratch, `${name}.jsonl`);
  if (typeof study !== "string") writeFileSync(path, study.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const binary = process.env.REPORT ?? project("target/debug/report");
  execFileSync(binary, ["build", path, "-o", join(scratch, name), ...options], { stdio: "pipe" });
  return join(scratch, name, "index.html");
}

/**
 * `trouble` gathers the page's errors, and any request that it makes.
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(file, options, hash = "") {
  const page = await browser.newPage(options);
  const url = pathToFileURL(resolve(file)).href;
  /** @type {string[]} */
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url().split("#")[0] !== url && trouble.push(request.url()));
  await page.goto(url + hash);
  return { page, trouble };
}
