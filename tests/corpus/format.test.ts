import { describe, expect, it } from "vitest";
import { formatDefect, parseDefect } from "../../corpus/format.js";
import { InputError } from "../../support/errors.js";
import { defectOf, scenarioOf, stepOf, tagged } from "./sample.js";

const TEXT = formatDefect(defectOf());
const COMPACT = JSON.stringify(JSON.parse(TEXT));

describe("the corpus format", () => {
  it("reads what it wrote", () => {
    expect(parseDefect(TEXT, "f.json")).toEqual(defectOf());
  });

  it("puts the format first and the scenario last", () => {
    const json = JSON.parse(TEXT);
    expect([Object.keys(json)[0], Object.keys(json).at(-1)]).toEqual(["format", "witness"]);
    expect(Object.keys(json.witness).at(-1)).toBe("scenario");
  });

  it.each(["__proto__", "constructor", "", "a\nb"])("keeps the map key %j", (key) => {
    const scenario = scenarioOf(stepOf(tagged(key, "x")));
    const read = parseDefect(formatDefect(defectOf({}, scenario)), "f.json");
    expect(JSON.stringify(read.witness?.scenario)).toBe(JSON.stringify(scenario));
  });

  it("reads keys in any order", () => {
    const reversed = Object.fromEntries(Object.entries(JSON.parse(TEXT)).reverse());
    expect(parseDefect(JSON.stringify(reversed), "f.json")).toEqual(defectOf());
  });

  it.each([
    ["a cut file", TEXT.slice(0, 200), "not valid JSON"],
    ["other JSON", "[]", 'no "format" number'],
    ["a newer format", '{"format":3,"other":true}', "newer format 3"],
    ["deep nesting", `${"[".repeat(50_000)}${"]".repeat(50_000)}`, "more than 100 levels"],
  ])("refuses %s", (_, text, cause) => {
    expect(() => parseDefect(text, "f.json")).toThrow(InputError);
    expect(() => parseDefect(text, "f.json")).toThrow(new RegExp(`^f.json .*${cause}`));
  });

  it.each([
    ['"summary":', '"extra":1,"summary":', 'top level: Unrecognized key: "extra"'],
    ['"seed":"s",', "", "origin.seed: missing"],
    ['"sample-one"', '"../one"', "id: expected up to 200 lower-case"],
    ['"from":"1.11.5"', '"from":"1.11"', "statuses[0].from: expected a version"],
    ['"element":"string"', '"element":"text"', "fields.tags.type.element: Invalid option"],
    ['"name":"r"', '"name":"r r"', "resources[0].name: expected an identifier"],
    ['"tags":{"type"', '"a b":{"type"', 'fields["a b"]: expected an identifier'],
    ['"tags":{"type"', '"provisioner":{"type"', "a top-level field can't be named"],
    ['"entries":{"tags"', '"entries":{"a = 1"', 'has no field "a = 1"'],
    ['{"kind":"string","value":"b"}', '{"kind":"number","value":"1 + 1"}', "owner.value: expected a decimal number"],
    ['"type":"a"', '"type":"b"', 'there is no schema "b"'],
    ['"name":"r"', '"name":"r","repeat":1000000', "repeat: more than 100 instances"],
    ['"name":"r"', '"name":"r","replaceTriggeredBy":{"resource":"q"}', '"r" refers to "q"'],
    ['"mode":"normal"', '"mode":"normal","events":[{"kind":"taint","resource":"q"}]', 'there is no resource "q"'],
  ])("names the place and the cause when %s becomes %s", (before, after, cause) => {
    expect(() => parseDefect(COMPACT.replace(before, after), "f.json")).toThrow(cause);
  });
});
