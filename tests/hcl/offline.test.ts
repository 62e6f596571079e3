import { expect, it } from "vitest";
import { withoutOutwardBlocks, withoutSafeguards, withoutSettings } from "../../hcl/read/offline.js";
import { edited } from "../../hcl/tree/edit.js";
import { parseFile } from "../../hcl/tree/parse.js";

function stripped(path: string, text: string): string {
  const file = parseFile({ path, text });
  return edited(file.file, [...withoutSettings(file), ...withoutOutwardBlocks(file), ...withoutSafeguards(file)]);
}

it("takes out every terraform block, whatever braces it quotes, and keeps line numbers", () => {
  const text = 'terraform /* { */ {\r\n  backend "x" { a = "}" } # }\r\n}\r\nlocals { é = "😀" }\r\nterraform{}';
  expect(stripped("main.tf", text)).toBe('\n\n\r\nlocals { é = "😀" }\r\n');
});

it("leaves what only looks like one", () => {
  const rest = "# terraform {}\n/*\nterraform {}\n*/\nlocals {\na = <<E\nterraform {}\nE\n}\nx {\nterraform {}\n}\n";
  expect(stripped("main.tf", `terraform {}\n${rest}`)).toBe(`\n${rest}`);
});

it("keeps long numbers in JSON", () => {
  const text = stripped("main.tf.json", '{"terraform": {"cloud": {}}, "locals": {"n": 12345678901234567891}}');
  expect(text.replace(/\s/g, "")).toBe('{"//":"","locals":{"n":12345678901234567891}}');
});

it("takes out provisioners, and not a heredoc's text that looks like one", () => {
  const text = 'x = <<E\nprovisioner "a" {\n}\nprevent_destroy = true\nE\n';
  expect(stripped("main.tf", `resource "t" "a" {\n${text}provisioner "p" { c = 1 }\n}`)).toBe(
    `resource "t" "a" {\n${text}\n}`,
  );
});

it("reads each copy of a repeated key in JSON", () => {
  const resource = (name) => `"resource": {"t": {"${name}": {"provisioner": {"p": {}}}}}`;
  expect(stripped("main.tf.json", `{${resource("a")}, ${resource("b")}}`)).not.toContain("provisioner");
});

it("lifts a safeguard, whatever its expression", () => {
  const guarded = (a, b) => `resource "t" "a" {\nlifecycle {\nprevent_destroy = ${a}\ndestroy = ${b}\n}\n}`;
  expect(stripped("main.tf", guarded("var.a", "!var.a"))).toBe(guarded("false", "true"));
});
