import { expect, it } from "vitest";
import { Locator } from "../../targets/module/errors/source.js";

it.each([
  ["var.name", "triggers_replace"],
  ["var.names[0]", "input"],
])("tells the arguments on one line of JSON apart by the value that a message shows: %s", (reference, argument) => {
  const body = { count: 1, input: "${var.names[0]}", triggers_replace: "${var.name}" };
  const text = JSON.stringify({ resource: { terraform_data: { a: body } } });
  const locator = new Locator({ files: () => ({ "main.tf.json": text }) });
  const message = { range: { file: "main.tf.json", line: 1 }, shown: [[reference, "null"]] };
  expect(locator.locate(message)?.argument).toBe(argument);
});
