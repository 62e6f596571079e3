import { describe, expect, it } from "vitest";
import { attributeSlot } from "../../hints/hint.js";
import { candidatesFor, plainestOf } from "../../hints/learn/candidates.js";
import { Choices } from "../../hints/learn/choices.js";
import {
  isOnlyForProvider,
  isOwnId,
  keysOf,
  mayNameAnother,
  needsPaidEdition,
  parentFor,
  withParents,
} from "../../hints/learn/guesses.js";
import { lessonIn } from "../../hints/learn/messages.js";
import { hintFrom } from "../../hints/learn/shown-hint.js";
import { readSource } from "../../hints/learn/source/source.js";
import { runTrials } from "../../hints/learn/trials.js";
import { loadHints } from "../../hints/load.js";
import { misfit } from "../../hints/misfit.js";
import { jsonOf } from "../../model/scenario/variables.js";
import { readProviderSchema } from "../../provider/schema-json.js";
import { written } from "../builders.js";
import { folderOf } from "../folder.js";

const object = (fields) => ({
  type: { kind: "object", fields: { id: { type: "string", presence: "computed" }, ...fields } },
});
const [text, needed] = [{ type: "string" }, { type: "string", presence: "required" }];
const schemas = {
  acme_team: object({ name: needed, members: { type: { kind: "list", element: "string" } } }),
  acme_user: object({ name: needed, team: needed, plan: needed, note: text, home: text, purge: { type: "bool" } }),
};
const TYPES = Object.keys(schemas);
const REPOSITORY = {
  "internal/consts.go": 'package acme\n\nconst (\n\tFieldPurge = "purge"\n)\n',
  "internal/user.go":
    'package acme\n\nvar plans = []string{"gold", "GOLD",\n\t"lead",\n}\nvar sizes = []string{"big", "small"}\n',
  "internal/resource_user_test.go": `package acme

var step = resource.TestStep{ImportState: true, ImportStateVerifyIgnore: []string{consts.FieldPurge}}

var config = fmt.Sprintf(\`
	provider "acme" {
		token = "secret"
	}
	resource "acme_user" "a" {
		name = "%s"
		team = "admins"
		plan = "gold"
		home = "https://example.com/a"
		note = "ns1.acme.co.uk."
		%s
		provisioner "local-exec" {
			command = "touch a"
		}
	}\`, name, more)
`,
  "docs/resources/user.md":
    '# acme_user\r\n\r\nIt conflicts with `members` of acme_team.\r\n```hcl\r\nresource "acme_user" "a" {\r\n  plan = "tin"\r\n}\r\n```\r\n\r\n* `plan` - One of `gold` or `silver`.\r\n',
};
const source = () => readSource(folderOf(REPOSITORY), schemas, TYPES);

describe("a provider's repository", () => {
  it("gives the values of its tests and pages, and none that points at another host", () => {
    const samples = source().written("acme_user");
    expect(samples.map(({ values }) => jsonOf({ kind: "mapping", entries: values }))).toEqual([
      { team: "admins", plan: "gold" },
      { plan: "tin" },
    ]);
    expect(samples[0].blanks).toEqual(["name", "home", "note"]);
  });

  it("says what an import can't give back, and what fights over a field", () => {
    expect(source().evidence("acme_user")).toMatchObject({
      unreadable: ["purge"],
      isImportedById: true,
      contests: ["acme_team.members"],
    });
  });

  it("gives the words that its code lists with a known one", () => {
    expect(source().listedWith(["gold", "tin"])).toEqual(["GOLD", "lead"]);
  });

  it("gives the parent that an optional attribute of another resource passes on, also in quotes", () => {
    const page = `\`\`\`hcl
      resource "acme_team" "a" {}
      resource "acme_user" "b" { note = acme_team.a.name }
      resource "acme_user" "c" { team = "\${acme_user.b.note}" }
\`\`\``;
    const [, { values }] = readSource(folderOf({ "docs/user.md": page }), schemas, TYPES).written("acme_user");
    expect(values.team).toMatchObject({ kind: "reference", resource: "acme_team.a", attribute: "name" });
  });

  it("is refused where it is another's, or missing", () => {
    expect(() => readSource(folderOf({ "README.md": "Hello" }), schemas, TYPES)).toThrow(/no page, example or test/);
    expect(() => readSource("/no/such/folder", schemas, TYPES)).toThrow(/can't read --source/);
  });
});

describe("trials", () => {
  const learnt = JSON.stringify({
    format: 1,
    resources: Object.fromEntries(TYPES.map((type) => [type, { properties: { name: { unique: true } } }])),
  });
  const refusal = ({ type, values }) =>
    type === "acme_team"
      ? undefined
      : values.team.kind !== "reference"
        ? "no such team"
        : !["gold", "silver"].includes(values.plan.value)
          ? "no such plan"
          : values.home && "no such home";

  async function learn(refuse, repository, { descriptions = {}, parents = [] } = {}) {
    const offered = { schemas, settings: object({}).type, descriptions };
    const choices = new Choices(
      offered,
      await loadHints(undefined, { provider: "acme/acme", schemas, learnt }),
      TYPES,
      repository,
    );
    const made = [];
    const shown = await runTrials(
      TYPES.filter((type) => !parents.includes(type)),
      parents,
      choices,
      async (recipes) =>
        recipes.map((one) => {
          made.push(one);
          const detail = refuse(one);
          return detail ? { kind: detail === "panic" ? "crash" : "refusal", detail } : undefined;
        }),
    );
    return { made, shown: shown.get("acme_user"), ofParent: shown.get("acme_team"), choices };
  }

  it("find the values that work, with a parent of our own in place of the source's", async () => {
    const { made, shown, choices } = await learn(refusal, source());
    const { properties } = hintFrom(shown, {}, choices, ["name", "team", "plan", "note", "home"]);
    expect(properties).toEqual({
      name: { unique: true },
      team: { reference: [expect.stringMatching(/^team_\w+\.name$/)] },
      plan: { enum: ["gold", "silver"] },
      note: {},
      home: false,
    });
    expect(JSON.stringify(made)).not.toContain("admins");
  });

  it("name a parent that only the source tells of, so that it is ours", async () => {
    const page =
      '```\nresource "acme_team" "a" { name = "ops" }\nresource "acme_user" "b" { home = acme_team.a.id }\n```';
    const learnt = JSON.stringify({ format: 1, resources: { acme_user: { properties: { name: { unique: true } } } } });
    const choices = new Choices(
      { schemas, settings: object({}).type, descriptions: {} },
      await loadHints(undefined, { provider: "acme/acme", schemas, learnt }),
      ["acme_user"],
      readSource(folderOf({ "docs/user.md": page }), schemas, ["acme_user"]),
    );
    const [{ parents }] = choices.recipes("acme_user", []);
    expect(parents).toMatchObject([{ type: "acme_team", config: { entries: { name: { unique: true } } } }]);
  });

  it("build on an object that crashes only where no other works", async () => {
    const crashing = (plans) => (one) => refusal(one) ?? (plans.includes(one.values.plan?.value) ? "panic" : undefined);
    const plansOf = async (plans) =>
      (await learn(crashing(plans), source())).shown.forms.map(({ values }) => values.plan.value);
    expect(await plansOf(["gold"])).toEqual(["silver"]);
    expect(await plansOf(["gold", "silver"])).toHaveLength(1);
  });

  it("give the first error of a type that never works", async () => {
    expect((await learn(refusal)).shown).toBe("no such plan");
  });

  it("give that of a parent too, where it may be the reason", async () => {
    const parents = ["acme_team"];
    const noTeam = (one) => (one.type === "acme_team" ? "quota" : undefined);
    expect((await learn((one) => noTeam(one) ?? refusal(one), source(), { parents })).ofParent).toBe("quota");
    expect((await learn(noTeam, source(), { parents })).ofParent).toBeUndefined();
  });

  it("let a block mix the values of those that were accepted, in a hint that loads", async () => {
    const rule = {
      type: { kind: "list", element: { kind: "object", fields: { port: needed, note: text, unseen: text } } },
      syntax: "block",
    };
    const own = { acme_wall: object({ rule }) };
    const target = { provider: "acme/acme", schemas: own };
    const choices = new Choices(
      { schemas: own, settings: object({}).type, descriptions: {} },
      await loadHints(undefined, target),
      [],
    );
    const accepted = {
      rule: [[{ port: "80", note: "a" }, { port: "81" }], [{ port: "82" }]].map((one) => ({ value: written(one) })),
    };
    const shown = {
      forms: [{ type: "acme_wall", values: {}, parents: [] }],
      needed: [],
      free: [],
      accepted,
      refused: {},
    };
    const learnt = JSON.stringify({ format: 1, resources: { acme_wall: hintFrom(shown, {}, choices, ["rule"]) } });
    const hints = await loadHints(undefined, { ...target, learnt });
    const fits = (value) => !misfit(attributeSlot(own.acme_wall.type, hints.of("acme_wall"), "rule"), written(value));
    expect([[{ port: "82", note: "a" }], [{ port: "80", note: "a" }, { port: "81" }]].map(fits)).toEqual([true, true]);
    expect(
      [[{ port: "80" }, { port: "80", note: "a" }], [{ port: "80", unseen: "a" }], [{ port: "9" }]].map(fits),
    ).toEqual([false, false, false]);
  });

  it("never set what only a paid edition has", async () => {
    const descriptions = { "acme_user.note": "(Optional, Enterprise Only) A note." };
    const { made, shown, choices } = await learn(refusal, source(), { descriptions });
    expect(hintFrom(shown, {}, choices, ["note"]).properties).toEqual({ note: false });
    expect(made.filter(({ values }) => values.note)).toEqual([]);
  });
});

it.each([
  ['expected "a" to be a valid MAC address, got b: x', { pattern: "^02(:[0-9a-f]{2}){5}$" }],
  ['"a" contains an invalid JSON: x', { contentSchema: { type: "object" } }],
  [
    'expected "a" to have a url with schema of: "https", got b',
    { enum: ["https://127.0.0.1:9", "https://127.0.0.1:9/a/"] },
  ],
  [
    'expected "a" to contain a network Value with between 16 and 28 significant bits, got: 8',
    { enum: ["10.0.0.0/16", "10.0.0.0/28"] },
  ],
  [
    "Bad map key length\nMap key lengths should be in the range (1 - 8): b (length = 9)",
    { minLength: 1, maxLength: 8 },
  ],
])("reads the validator %j", (message, keywords) => {
  expect(lessonIn(message).keywords).toEqual(keywords);
});

it("makes the types that a required attribute names, though only one is asked for", () => {
  expect(withParents(["acme_user"], schemas)).toEqual(["acme_user", "acme_team"]);
  expect(withParents(["acme_team"], schemas)).toEqual(["acme_team"]);
});

it.each([
  ["*Available only for Acme Enterprise*.", true],
  ["This requires an Acme Premium license.", true],
  ["The name of the enterprise that owns it.", false],
])("tells from %j whether an attribute needs a paid edition", (description, needs) => {
  expect(needsPaidEdition(description)).toBe(needs);
});

it("takes an attribute for paid where many other types say so, unless it is required", async () => {
  const own = {
    a_a: object({ zone: text }),
    a_b: object({ zone: text }),
    a_c: object({ zone: text }),
    a_d: object({ zone: text }),
    a_e: object({ zone: needed }),
  };
  const hints = await loadHints(undefined, { provider: "a/a", schemas: own });
  const paidIn = (type, ...saying) => {
    const descriptions = Object.fromEntries(saying.map((one) => [`${one}.zone`, "Enterprise only."]));
    return new Choices({ schemas: own, settings: object({}).type, descriptions }, hints, []).paidOnly(type);
  };
  expect([paidIn("a_d", "a_a", "a_b"), paidIn("a_d", "a_a", "a_b", "a_c"), paidIn("a_e", "a_a", "a_b", "a_c")]).toEqual(
    [[], ["zone"], []],
  );
});

it("keeps to plain words where a validator passes most forms, and else to what it passes", () => {
  const all = candidatesFor("string", "");
  const plainest = plainestOf(all).map(({ value }) => value);
  expect([plainest.includes("plan-fuzz"), plainest.includes("10.0.0.0/16")]).toEqual([true, false]);
  const few = all.filter(({ value }) => ["abc", "10.0.0.0/16"].includes(value));
  expect(plainestOf(few)).toEqual(few);
});

it.each([
  ["If set, this resource will ignore the members that it finds.", true],
  ["Also drop the objects inside it.", true],
  ["If set, the server will ignore the case of names.", false],
])("tells from %j whether a switch only steers the provider", (description, steers) => {
  expect(isOnlyForProvider("a", { type: "bool" }, description)).toBe(steers);
});

it("takes an attribute with its type's own noun for the key, unless it may be a parent or a setting", () => {
  const own = {
    acme_s3_bucket: object({ bucket: text }),
    acme_s3_team_bucket: object({ bucket: needed }),
    acme_user: object({ name: needed, user: text }),
    acme_banner: object({ banner: needed }),
  };
  expect(Object.keys(own).map((type) => keysOf(type, own))).toEqual([["bucket"], [], ["name"], []]);
});

it("tells a key that may be a parent's name from the object's own", () => {
  const keys = ["name", "role_name", "app_role_name", "user_name"];
  expect(keys.filter((key) => mayNameAnother("acme_auth_role", key))).toEqual(["user_name"]);
});

it("takes no count for a parent", () => {
  const names = ["teams", "admin_teams", "max_teams", "num_teams"];
  expect(names.filter((name) => parentFor("acme_user", name, TYPES))).toEqual(["teams", "admin_teams"]);
});

it("tells an object's own id from a parent's", () => {
  expect(["user_id", "team_id", "parent_user_id"].filter((name) => isOwnId("acme_user", name, text))).toEqual([
    "user_id",
  ]);
});

it("takes no denial for the need of a paid edition", () => {
  expect(["Requires Vault Enterprise.", "Does not require an Enterprise license."].map(needsPaidEdition)).toEqual([
    true,
    false,
  ]);
});

it("reads which attributes are deprecated", () => {
  const attributes = {
    old: { type: "string", optional: true, deprecated: true },
    name: { type: "string", optional: true },
  };
  const text = JSON.stringify({ resource_schemas: { acme_user: { block: { attributes } } } });
  expect(readProviderSchema("schema.json", text).deprecated).toEqual(["acme_user.old"]);
});
