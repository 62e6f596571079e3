import { join } from "node:path";
import { expect, it } from "vitest";
import { readResult } from "../../corpus/result-format.js";
import { readDefect } from "../../corpus/store.js";
import { Json } from "../../hints/json.js";
import { readSchemas } from "../../provider/schema-json.js";
import { refuseRepeatedKeys } from "../../support/repeated-keys.js";
import { folderOf } from "../folder.js";

it.each([
  ["a corpus file", readDefect],
  ["a result file", readResult],
  ["a hints file", async (file) => Json.read(file, false).plain()],
  ["schema.json", async (file, text) => readSchemas(file, text)],
])("refuses and names a repeated key in %s", async (_, read) => {
  const text = '{"format": 1, "a": [{"status": "new",\n"st\\u0061tus": "known"}]}';
  const file = join(folderOf({ "x.json": text }), "x.json");
  await expect(read(file, text)).rejects.toThrow(/x\.json:2: .*status.* is there twice/);
});

it("takes no value, and no key of another object, for a repeat", () => {
  expect(() => refuseRepeatedKeys('{"b": {"a": "a"}, "a": [{"a": "{\\"a\\":"}, {"a": 1}]}', "x")).not.toThrow();
});
