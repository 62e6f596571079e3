import { expect, it } from "vitest";
import { readFile } from "../../hcl/read/blocks.js";
import { withoutSettings } from "../../hcl/read/settings.js";

async function stripped(path: string, text: string): Promise<string> {
  return withoutSettings({ path, text }, await readFile({ path, text }));
}

it("takes out every terraform block, whatever braces it quotes, and keeps line numbers", async () => {
  const text = 'terraform /* { */ {\r\n  backend "x" { a = "}" } # }\r\n}\r\nlocals { é = "😀" }\r\nterraform{}';
  expect(await stripped("main.tf", text)).toBe('\n\n\r\nlocals { é = "😀" }\r\n');
});

it("leaves what only looks like one", async () => {
  const rest = "# terraform {}\n/*\nterraform {}\n*/\nlocals {\na = <<E\nterraform {}\nE\n}\nx {\nterraform {}\n}\n";
  expect(await stripped("main.tf", `terraform {}\n${rest}`)).toBe(`\n${rest}`);
});

it("keeps long numbers in JSON", async () => {
  const text = await stripped("main.tf.json", '{"terraform": {"cloud": {}}, "locals": {"n": 12345678901234567891}}');
  expect(text.replace(/\s/g, "")).toBe('{"locals":{"n":12345678901234567891}}');
});

it("refuses a terraform block that it can't take out", async () => {
  await expect(stripped("main.tf", 'terraform "label" {}')).rejects.toThrow("without labels");
});
