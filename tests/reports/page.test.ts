import { expect, it } from "vitest";
import { renderPage } from "../../reports/html/page.js";
import { SCRIPT } from "../../reports/html/script.js";
import { NIGHT } from "./night.js";
import { findingOf, oddResult, resultOf } from "./sample.js";

// What the page's markup says. How it looks and folds is tested in tests/browser/.

const textOf = (html) =>
  html
    .replace(/<[^>]*>/g, " ")
    .replaceAll("&#34;", '"')
    .replace(/\s+/g, " ")
    .trim();
const textsIn = (html, tag) =>
  [...html.matchAll(new RegExp(`<${tag}\\b[^>]*>(.*?)</${tag}>`, "gs"))].map(([, inner]) => textOf(inner));

it("leads with what is new, and opens nothing else", () => {
  const html = renderPage(NIGHT);
  expect(textsIn(html, "h1")).toEqual(["1 new finding, 1 known finding, 1 notice."]);
  expect(html.match(/<details [^>]*\bopen\b[^>]*>/g)).toEqual([expect.stringContaining("sample-one")]);
});

it("marks the values that differ, and holds the engine's output and the command", () => {
  const html = renderPage(NIGHT);
  expect(textsIn(html, "mark")).toEqual(expect.arrayContaining(['owner = "a"', 'owner = "b"']));
  expect(textOf(html)).toContain("Plan: 0 to add, 1 to change");
  expect(textOf(html)).toContain("planfuzz replay corpus/cases/sample-one.json --engine tofu@1.11.5");
});

it("tabulates findings by engine", () => {
  const cells = ["new 7 hits", "new 1 hit", "not seen", "known 7 hits", "fixed", "not seen"];
  expect(textsIn(renderPage(NIGHT), "td")).toEqual(cells);
});

it("shows what a provider's value was along the way, and where to look", () => {
  const violation = { ...findingOf().violation, history: [["after the import", "nothing"]], suspect: "Read" };
  const html = renderPage(resultOf({ findings: [findingOf({ violation, summary: "It loses `tags`" })] }));
  expect(textOf(html)).toContain("after the import nothing Look first at Read");
  expect(html).toContain("It loses <code>tags</code>");
});

it("marks the twin of an expression that differs", () => {
  const hcl = [['output "plain" {', "  value = 1", "}", 'output "twin1" {', "  value = local.one", "}"]];
  const violation = { ...findingOf().violation, step: 0, resource: "output.twin1", path: undefined };
  expect(textsIn(renderPage(resultOf({ findings: [findingOf({ hcl, violation })] })), "mark")[0]).toBe(
    "value = local.one",
  );
});

it("escapes generated strings, and loads nothing", () => {
  const html = renderPage(oddResult());
  expect(html).toContain("&#60;img src=x&#62;");
  expect(html.replace(SCRIPT.source, "").replaceAll("\n", "")).not.toMatch(/<(img|script)|@import|[\p{C}\ufffd]/u);
});
