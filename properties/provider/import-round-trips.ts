import { isDeepStrictEqual } from "node:util";
import { ABSENT } from "../../model/findings/violation.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import { type SequelStep, stageAfter, storedAfter } from "../../model/trace/sequel.js";
import type { StepTrace } from "../../model/trace/trace.js";
import type { Path } from "../../model/values/path.js";
import { partsOf, textOf, type Value, valueAt } from "../../model/values/value.js";
import { uniqueBy } from "../../support/records.js";
import { type Breach, breachAt, breachBy, type Case, type Exemption, type Property } from "../property.js";
import { leading } from "../shared/words.js";
import {
  agreeIn,
  changeIn,
  differences,
  importedAfter,
  isBlank,
  lacksImporter,
  type Place,
  typeIn,
  unreadable,
} from "./imported.js";

const noImporter: Exemption<SequelStep> = {
  name: "no-importer",
  rule: "A resource type need not support import, and both SDKs say so when it does not.",
  covers: ({ failures }) => failures.some(lacksImporter),
};

const sameToProvider: Exemption<Place> = {
  name: "same-to-provider",
  rule: "A provider may take two values for equal, such as two spellings of one JSON text. It then plans no change.",
  covers({ sequel, type, path }) {
    const change = changeIn(sequel);
    const isKept = change && agreeIn(type, String(path[0]), change.before, change.after);
    return Boolean(isKept) && !isBlank(valueAt(change?.before, path));
  },
};

const namedById: Exemption<Place> = {
  name: "named-by-id",
  rule: "Where an attribute takes either the name or the id of another object, an import can't know which was configured.",
  covers({ sequel, path: [name = ""] }, step) {
    const objects = (step.apply?.after.objects ?? []).map(({ value }) => value);
    const [stored = [], imported = []] = [storedAfter(step, sequel.purpose.resource), changeIn(sequel)?.before].map(
      (object) => textsAt(object, [name]),
    );
    const ids = stored.map(
      (text) =>
        textOf(
          objects.find((one) => textOf(one, "name") === text),
          "id",
        ) ?? text,
    );
    return !isDeepStrictEqual(ids, stored) && isDeepStrictEqual(ids.toSorted(), imported.toSorted());
  },
};

function textsAt(object: Value | undefined, path: Path): string[] {
  const held = valueAt(object, path);
  return held ? partsOf(held).flatMap(({ value }) => (value.kind === "string" && value.value ? value.value : [])) : [];
}

/** An object that is imported has the state that creating it gave. */
export const importRoundTrips: Property = {
  name: "import-round-trips",
  severity: "misleads",
  sequels: ["import"],
  sides: leading("the import gives the value that was applied, ", "the import gives "),
  kinds: {
    fails: { symptom: "the import fails", severity: "blocks" },
    "value-lost": {
      symptom: "an import does not give a value back",
      // From outside, a switch that lives only in the configuration looks the same.
      severity: ({ expected }) => (typeof expected !== "string" && expected.kind === "bool" ? "cosmetic" : "misleads"),
    },
  },
  rule:
    "By the documentation on import, an imported object is managed from then on like any other. So its state is the " +
    "one that applying its configuration gave, which is also what `ImportStateVerify` asks in an acceptance test.",
  exemptions: [noImporter, unreadable, sameToProvider, namedById],
  applies(step, { trace, isExempt }) {
    const sequel = stageAfter(step, trace, "import");
    if (!sequel || isExempt(sequel, noImporter)) return false;
    return importedAfter(step, trace) !== undefined || sequel.purpose.importId?.isHinted === true;
  },
  check(step, whole) {
    const sequel = stageAfter(step, whole.trace, "import") as SequelStep;
    const { resource, importId } = sequel.purpose;
    const imported = importedAfter(step, whole.trace);
    const refusals = sequel.failures.filter(({ kind }) => kind === "refusal" || kind === "contradiction").slice(0, 1);
    const breaches: Breach[] = imported
      ? differing(step, sequel, imported, whole)
      : refusals.map((one) => ({
          ...breachBy(one, "the import succeeds", "fails"),
          about: undefined,
          resource,
          path: undefined,
        }));
    return breaches.map((breach) => ({
      ...breach,
      facts: { ...breach.facts, importForm: importId?.form },
      history: [["imported as", importId?.form ?? ""], ...(breach.history ?? [])],
      suspect: breach.path ? "import, or Read when the state has only the id" : "import",
    }));
  },
};

function differing(step: StepTrace, sequel: SequelStep, imported: Value, { trace, isExempt }: Case): Breach[] {
  const { resource } = sequel.purpose;
  const [stored = imported, type] = [storedAfter(step, resource), typeIn(sequel, trace)];
  const paths = differences(type, stored, imported).filter(
    (path) => !isExempt({ sequel, type, path }, unreadable, sameToProvider, namedById),
  );
  // What the provider computes from a wrong value is wrong too, and no second finding.
  const causes = paths.filter(([name]) => sequel.purpose.configured.includes(String(name)));
  const places = uniqueBy(causes.length > 0 ? causes : paths, ([name]) => String(name));
  // Where two attributes can hold the same thing, an import may give it to the other.
  const takenFrom = ([own = ""]: Path): string[] => {
    const gained = textsAt(imported, [own]).filter((text) => !textsAt(stored, [own]).includes(text));
    return places.flatMap(([name = ""]) =>
      textsAt(stored, [name]).some((text) => gained.includes(text)) ? String(name) : [],
    );
  };
  return places
    .toSorted((a, b) => takenFrom(a).length - takenFrom(b).length)
    .map((path) => ({
      ...breachAt({ resource }, path, "value-lost", stored, imported),
      facts: { followsFrom: unlessEmpty(takenFrom(path)) },
      history: [
        ["state after apply", valueAt(stored, path) ?? ABSENT],
        ["state after import", valueAt(imported, path) ?? ABSENT],
        ["plan after import", valueAt(changeIn(sequel)?.after, path) ?? ABSENT],
      ],
    }));
}

/** Without a hint, a refused import may as well be a wrong guess at the id. */
export const importUnchecked: Property = {
  name: "import-unchecked",
  severity: "limit",
  sequels: ["import"],
  kinds: {
    "no-id": { symptom: "no id that was tried imports the object" },
  },
  rule: "No schema gives the form of the id to import, so an import that fails with a guessed id proves nothing.",
  isNotice: true,
  applies: (step, { trace }) => stageAfter(step, trace, "import")?.purpose.importId?.isHinted === false,
  check(step, { trace }) {
    const sequel = stageAfter(step, trace, "import") as SequelStep;
    if (importedAfter(step, trace) || sequel.failures.some(lacksImporter)) return [];
    const [first] = (trace.sequel ?? []).flatMap(({ failures, purpose }) =>
      purpose.stage === "import" ? failures : [],
    );
    return [
      {
        code: "no-id",
        resource: sequel.purpose.resource,
        expected: 'the import succeeds. Give the form of the id in the hints, as "importId": "{zone}/{id}"',
        observed: first?.detail ?? "it gives another object",
      },
    ];
  },
};
