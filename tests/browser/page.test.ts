import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, it } from "vitest";
import { renderPage } from "../../reports/html/page.js";
import { NIGHT } from "../reports/night.js";
import { findingOf, oddResult, resultOf } from "../reports/sample.js";
import { scratch } from "../scratch.js";
import { launchChromium } from "./chromium.js";

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function open(result, options = {}) {
  const file = join(scratch(), "report.html");
  writeFileSync(file, renderPage(result));
  const page = await browser.newPage({ offline: true, ...options });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  expect(requests).toEqual([page.url()]);
  return page;
}

const textsOf = async (page, selector) => (await page.locator(selector).allInnerTexts()).map((text) => text.trim());

it("leads with what is new, and folds away what is known", async () => {
  const page = await open(NIGHT);
  expect(await textsOf(page, "h1")).toEqual(["1 new finding, 1 known finding, 1 notice."]);
  expect(await textsOf(page, ".card .id")).toEqual(["sample-one", "old", "drift"]);
  expect(await textsOf(page, ".card[open] .id")).toEqual(["sample-one"]);
  await page.click("#old > summary");
  expect(await textsOf(page, "#old figcaption")).toEqual(["Step 1", "Step 2 goes wrong", "Expected", "Observed"]);
});

it("marks the path that differs, and shows the engine's output and the command", async () => {
  const page = await open(NIGHT);
  expect(await textsOf(page, "[open] .listing mark")).toEqual([
    'tags = { owner = "a" }',
    'tags = planfuzz_upstream.step2.id == "" ? null : { owner = "b" }',
    'owner = "a"',
    'owner = "b"',
  ]);
  await page.getByText("What tofu@1.11.5 printed in this run").click();
  const [card] = await textsOf(page, ".card[open]");
  expect(card).toContain("Plan: 0 to add, 1 to change");
  expect(card).toMatch(/provider random@3.9.0\s+points at the provider/);
  expect(card).toContain("npx --no-install planfuzz replay corpus/cases/sample-one.json --engine tofu@1.11.5");
});

it("tabulates findings by engine, and draws what was exercised to scale", async () => {
  const page = await open(NIGHT);
  expect(await textsOf(page, "td")).toEqual([
    "NEW 7 hits",
    "NEW 1 hit",
    "not seen",
    "KNOWN 7 hits",
    "FIXED",
    "not seen",
  ]);
  const bar = page.locator(".chart li", { hasText: "drift" }).locator(".bar");
  const [whole, part] = [await bar.boundingBox(), await bar.locator("span").boundingBox()];
  expect(part.width / whole.width).toBeCloseTo(100 / 396, 1);
});

it.each([
  ["light", 1280, "rgb(245, 246, 248)"],
  ["dark", 360, "rgb(14, 17, 22)"],
])("fits a %s window of %i pixels", async (colorScheme, width, background) => {
  const page = await open(NIGHT, { colorScheme, viewport: { width, height: 800 } });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe(background);
  const [expected, observed] = await Promise.all(
    [".expected", ".observed"].map((side) => page.locator(`[open] ${side}`).boundingBox()),
  );
  expect(expected.y === observed.y).toBe(width > 700);
});

it("draws a wrong order with every name inside its box, and fits it into a narrow window", async () => {
  const [first, second] = ["module.network.planfuzz_alpha.alpha", "planfuzz_beta.beta"];
  const order = { early: { action: "create", address: second }, awaited: { action: "update", address: first } };
  const violation = { ...findingOf().violation, property: "operations-ordered", facts: { order } };
  const findings = [findingOf({ violation, dependencies: { [second]: [first] } })];
  const page = await open(resultOf({ findings }), { viewport: { width: 360, height: 800 } });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  const boxOf = (selector) => page.locator(selector).first().boundingBox();
  const [picture, box, name, note] = await Promise.all(["svg", "rect", "text", "text.expected"].map(boxOf));
  expect(picture.x + picture.width).toBeLessThan(360);
  expect(name.x + name.width).toBeLessThan(box.x + box.width);
  expect(note.x + note.width).toBeLessThan(picture.x + picture.width);
});

it("shows generated strings as text", async () => {
  const page = await open(oddResult());
  expect(await page.locator("img, main script, header script").count()).toBe(0);
  expect(await page.locator("[open] .note").textContent()).toContain("</code></pre><img src=x>]]> &amp; &nbsp; \"' |");
  expect((await page.locator("body").textContent()).replaceAll("\n", "")).not.toMatch(/[\p{C}\ufffd]/u);
});

it("opens the card that a link names, filters by severity, and copies a command by the keyboard", async () => {
  const findings = [
    findingOf({ id: "a", severity: "cosmetic" }),
    findingOf({ id: "b", status: "known", severity: "destroys" }),
  ];
  const page = await open(resultOf({ findings }), { permissions: ["clipboard-read", "clipboard-write"] });
  await page.selectOption("[name=severity]", "cosmetic");
  expect(await textsOf(page, ".card:visible .id")).toEqual(["a"]);
  await page.evaluate("location.hash = 'b'");
  await page.locator("#b[open] button").first().press("Enter");
  await page.getByText("Copied").waitFor();
  expect(await page.evaluate("navigator.clipboard.readText()")).toMatch(/^npx --no-install planfuzz replay /);
});
