import { describe, expect, it } from "vitest";
import { Choices } from "../../hints/learn/choices.js";
import { withParents } from "../../hints/learn/guesses.js";
import { lessonIn } from "../../hints/learn/messages.js";
import { hintFrom } from "../../hints/learn/shown-hint.js";
import { readSource } from "../../hints/learn/source/source.js";
import { runTrials } from "../../hints/learn/trials.js";
import { loadHints } from "../../hints/load.js";
import { jsonOf } from "../../model/scenario/variables.js";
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
    const written = source().written("acme_user");
    expect(written.map(({ values }) => jsonOf({ kind: "mapping", entries: values }))).toEqual([
      { team: "admins", plan: "gold" },
      { plan: "tin" },
    ]);
    expect(written[0].blanks).toEqual(["name", "home", "note"]);
  });

  it("says what an import can't give back, and what fights over a field", () => {
    expect(source().evidence("acme_user")).toMatchObject({
      unreadable: ["purge"],
      isImportedById: true,
      contests: ["acme_team.members"],
    });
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

  async function learn(refuse, repository) {
    const offered = { schemas, settings: object({}).type, descriptions: {} };
    const choices = new Choices(
      offered,
      await loadHints(undefined, { provider: "acme/acme", schemas, learnt }),
      TYPES,
      repository,
    );
    const made = [];
    const shown = await runTrials(TYPES, [], choices, async (recipes) =>
      recipes.map((one) => {
        made.push(one);
        const detail = refuse(one);
        return detail ? { kind: detail === "panic" ? "crash" : "refusal", detail } : undefined;
      }),
    );
    return { made, shown: shown.get("acme_user"), choices };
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
