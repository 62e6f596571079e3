import { expect, it } from "vitest";
import { renderJUnit } from "../../reports/ci/junit.js";
import { oddResult } from "../reports/sample.js";
import { launchChromium } from "./chromium.js";

it("gives a strict parser generated strings back as text", async ({ onTestFinished }) => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const read = (xml) => {
    const tree = new DOMParser().parseFromString(xml, "text/xml");
    const failure = tree.querySelector("failure");
    return [tree.querySelector("parsererror")?.textContent, failure?.getAttribute("message"), failure?.textContent];
  };
  const whole = expect.stringMatching(/<img src=x>]]> &amp; &nbsp; "' .*\\u0000\\u001b\[2J\\ud800\\uffff/);
  expect(await (await browser.newPage()).evaluate(read, renderJUnit(oddResult()))).toEqual([undefined, whole, whole]);
});
