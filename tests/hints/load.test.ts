import { describe, expect, it } from "vitest";
import { loadHints } from "../../hints/load.js";
import { starterHints } from "../../hints/starter.js";
import { InputError } from "../../support/errors.js";
import { schema } from "../builders.js";
import { attribute, CLOUD, EXAMPLE, load, server } from "./cloud.js";

const subnet = (reference) => ({ type: "cloud_subnet", config: { network_id: { reference } } });
const doubling = Object.fromEntries(
  Array.from({ length: 30 }, (_, n) => [`d${n}`, n ? { anyOf: Array(2).fill({ $ref: `#/$defs/d${n - 1}` }) } : {}]),
);

describe("a hints file", () => {
  it.each([
    ["as it is", EXAMPLE],
    ["with a BOM and CRLF", `\uFEFF${EXAMPLE.replaceAll("\n", "\r\n")}`],
  ])("loads from the docs %s", async (_, text) => {
    const hints = await load(text);
    expect(hints).toMatchObject({ providerConfig: { region: "north" }, types: ["cloud_server"] });
    expect(hints.unsettled("cloud_server")).toEqual(["last_seen"]);
  });

  it("may declare a prerequisite before what it refers to", async () => {
    const hints = await load({
      prerequisites: { b: subnet("a.id"), a: { type: "cloud_subnet", config: { network_id: "x" } } },
    });
    expect(hints.prerequisites.map(({ name }) => name)).toEqual(["a", "b"]);
  });

  it("is refused with the line and the path of a typo", async () => {
    await expect(load(EXAMPLE.replace('"maximum"', '"maximun"'))).rejects.toThrow(
      /hints\.json:18: resources\.cloud_server\.properties\.disk\.items\.properties\.size\.maximun: unknown key\. Did you mean "maximum"\?$/,
    );
  });

  it.each([
    ["", ":1: invalid JSON"],
    ['{\n"format": 1\n"provider": {}}', ":3: invalid JSON: comma expected"],
    ["{}", 'needs "format": 1'],
    ['{"format": 2, "future": 1}', "reads only format 1"],
    ['{"format": 1, "format": 1}', "there twice"],
    [Buffer.from("\uFEFF{}", "utf16le"), "not UTF-8"],
    ["[".repeat(100_000), "nested more than 64 deep"],
    [" ".repeat(33 * 2 ** 20), "larger than 32 MiB"],
    [{ resource: {} }, 'Did you mean "resources"?'],
    [{ variables: {} }, "for runs with --module"],
    [{ resources: { cloud_sever: {} } }, 'Did you mean "cloud_server"?'],
    [{ $defs: { unused: { patern: "a" } } }, 'Did you mean "pattern"?'],
    [{ provider: { regoin: "a" } }, 'provider.regoin: there is no attribute "regoin". Did you mean "region"?'],
    [{ provider: { proxy: [{ uri: "a" }] } }, "provider.proxy[0].uri: there is no attribute"],
    [server({ image: { enum: ["a"] } }), 'cloud_server.image: belongs under "properties"'],
    [attribute("disk", { items: { size: { minimum: 1 } } }), 'items.size: belongs under "properties"'],
    [attribute("imgae", {}), 'Did you mean "image"?'],
    [attribute("last_seen", {}), "is computed"],
    [attribute("image", "debian"), "a hint is an object"],
    [attribute("image", { minimum: 1 }), "image.minimum: this keyword is for type number"],
    [attribute("subnet_ids", { pattern: "a" }), 'go under "items"'],
    [attribute("image", { type: "integer" }), "the attribute's type is string"],
    [attribute("image", { enum: ["a", 1] }), "enum[1]: must be a string"],
    [attribute("image", { enum: [] }), "lists no value"],
    [attribute("image", { enum: ["a"], minLength: 2 }), "no listed value is valid"],
    [attribute("image", { format: "cdir" }), 'Did you mean "cidr"?'],
    [attribute("image", { pattern: "(" }), "image.pattern: Invalid regular expression"],
    [attribute("image", { pattern: "^a{5}$", maxLength: 3 }), "no string could be drawn"],
    [attribute("image", { pattern: "^a\\.txt$", unique: true }), "with a suffix"],
    [attribute("policy", { contentSchema: { tpye: "object" } }), 'unknown keyword: "tpye"'],
    [attribute("count_min", { minimum: 2, maximum: 1 }), "minimum: is above the maximum"],
    [attribute("count_min", { type: "integer", minimum: 0.2, maximum: 0.8 }), "no number is valid"],
    [attribute("disk", { minItems: 3 }), "at least 3 elements, and may have at most 2"],
    [attribute("subnet_ids", { minItems: 2, items: { const: "a" } }), "only 1 are possible"],
    [attribute("name", false), '"name" must be set'],
    [server({ required: ["image"], atMostOne: [["image", "name"]] }), "exclude each other"],
    [server({ additionalProperties: false, exactlyOne: [["image", "snapshot"]] }), "none can be"],
    [server({ unsettled: ["lastseen"] }), 'Did you mean "last_seen"?'],
    [attribute("image", { reference: "vpc.id" }), 'no prerequisite "vpc"'],
    [{ prerequisites: { a: subnet("b.id"), b: subnet("a.id") } }, "cycle: a → b → a"],
    [{ prerequisites: { a: { type: "cloud_subnet" } } }, '"network_id" must be set'],
    [{ prerequisites: { alpha: subnet("a.id") } }, "is none of alpha"],
    [attribute("image", { $ref: "#/$defs/a" }, { $defs: { a: { $ref: "#/$defs/a" } } }), "cycle"],
    [attribute("image", { $ref: "#/$defs/a" }, { $defs: { a: { anyOf: [{ $ref: "#/$defs/a" }] } } }), "cycle"],
    [attribute("image", { $ref: "#/$defs/d29" }, { $defs: doubling }), "repeat hints more than"],
  ])("is refused, case %#", async (content, message) => {
    const error = await load(content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain("hints.json");
    expect(error.message).toContain(message);
  });
});

describe("shipped hints", () => {
  const older = {
    provider: "hashicorp/random",
    schemas: {
      random_string: schema({ length: { type: "number", presence: "required" }, lower: "bool" }),
      random_id: schema({ byte_length: { type: "string", presence: "required" } }),
    },
  };

  it("skip what another version lacks, and drop a type that they don't suit", async () => {
    expect((await loadHints(undefined, older)).types).toEqual(["random_string"]);
  });

  it("don't excuse the user's file", async () => {
    await expect(load({ resources: { random_pet: {} } }, older)).rejects.toThrow('no resource type "random_pet"');
  });
});

describe("a starter file", () => {
  it("loads as it is, and lists what can be set", async () => {
    const text = starterHints(await loadHints(undefined, CLOUD));
    expect((await load(text)).types).toEqual(["cloud_network", "cloud_server", "cloud_subnet"]);
    expect(text).toContain('"size": { "type": "integer" }, // number, required');
    expect(text).not.toMatch(/"(id|last_seen|timeouts)":/);
  });
});
