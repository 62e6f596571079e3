import { quote } from "../hcl/syntax.js";
import type { Violation } from "../model/findings/violation.js";
import { stageAfter, storedAfter } from "../model/trace/sequel.js";
import {
  type Apply,
  currentAt,
  isManaged,
  type Milestone,
  type StepTrace,
  type StoredObject,
} from "../model/trace/trace.js";
import { textOf } from "../model/values/value.js";
import type { Detection } from "./detection/detection.js";
import { jsonSign } from "./detection/detection.js";
import type { Breach, Case, Property } from "./property.js";
import { goneBreaches } from "./provider/gone.js";
import { changeIn } from "./provider/imported.js";

const BINDS =
  "By the page on state, the state binds each remote object to a resource instance until that object is destroyed or forgotten.";
const CALLS = { read: "ReadResource", plan: "PlanResourceChange", apply: "ApplyResourceChange" };

/** After any apply, a failed one too, the state has the objects that exist, as the provider left them. */
export const objectsTracked: Property = {
  name: "objects-tracked",
  severity: "destroys",
  sequels: ["drift", "destroy"],
  wrongCalls: ({ resource = "" }, { lostPrivateData = [] }) =>
    lostPrivateData
      .filter(({ type }) => resource.split(".").at(-2) === type)
      .map(
        ({ id, call, isIdentity }) =>
          `${CALLS[call]} for ${id} without the ${isIdentity ? "identity" : "private data"} that it left with that object`,
      ),
  kinds: {
    dropped: {
      symptom: "an object that stays is dropped from the state",
      rule: BINDS,
      detect: (violation) => storedSign(violation, 'local.stored == "absent"'),
    },
    "lost-in-update": { symptom: "a failed update leaves a state by which its object can't be found", rule: BINDS },
    "destroyed-stays": {
      symptom: "a destroyed object stays in the state",
      rule: BINDS,
      severity: "misleads",
      detect(violation, { apply }) {
        const id = textOf(currentAt(apply?.after.objects ?? [], violation.facts?.address ?? "")?.value, "id");
        return id && !apply?.after.remote.has(id)
          ? storedSign(violation, `local.stored == jsonencode(${quote(id)})`)
          : undefined;
      },
    },
    "not-deleted": { symptom: "a destroyed object is still there", rule: BINDS },
    "not-tainted": {
      symptom: "a half-made object is not tainted",
      rule: "By the page on `untaint`, an object whose creation fails half way is kept as tainted.",
      detect: (violation) => storedSign(violation, 'local.stored != "absent" && !local.tainted'),
    },
    "other-provider": {
      symptom: "an object is recorded with another provider configuration",
      rule: "The state names the provider configuration that an object was last applied with.",
    },
    "private-data-lost": {
      symptom: "a provider's private data is not given back for {}",
      rule: "By the Plugin Framework's page on private state, a provider's private data is stored with its object and given back to plan, read, update and delete it.",
      severity: "misleads",
    },
    "identity-lost": {
      symptom: "an object's identity is not given back for {}",
      rule: "An object's identity is stored with it, and given back to its provider.",
      severity: "misleads",
    },
  },
  applies: ({ apply, lostPrivateData }) => apply !== undefined || Boolean(lostPrivateData?.length),
  check: (step, whole) => [
    ...goneBreaches(step, whole, "Delete"),
    ...lostInUpdate(step, whole),
    ...(step.apply
      ? [
          ...droppedObjects(step, step.apply),
          ...ghosts(step, step.apply),
          ...untainted(step, step.apply),
          ...misplaced(step, step.apply),
        ]
      : []),
    ...(step.lostPrivateData ?? []).map(({ id, call, isIdentity }) => ({
      code: isIdentity ? "identity-lost" : "private-data-lost",
      about: `${call === "apply" ? "an" : "a"} ${call}`,
      resource: [...step.before.objects, ...(step.apply?.after.objects ?? [])].find((object) => idOf(object) === id)
        ?.resource,
      circumstances: step.before.objects.some((object) => idOf(object) === id && object.tainted)
        ? ["the object is tainted"]
        : undefined,
      expected: `the provider is sent the ${isIdentity ? "identity" : "private data"} that was left with ${id}`,
      observed: "it is sent other data, or none",
    })),
  ],
};

const idOf = ({ value }: StoredObject): string | undefined => textOf(value, "id");

/** An object that is planned to stay, and is in no place of the new state. A real provider may change an id. */
function droppedObjects({ plan }: StepTrace, { after }: Apply): Breach[] {
  const staying = (plan?.changes ?? []).filter(
    (change) =>
      isManaged(change) && (change.action === "update" || change.action === "no-op") && change.after.kind !== "null",
  );
  return staying
    .filter(({ address, deposed }) => !deposed && !currentAt(after.objects, address))
    .map(({ resource, address }) => ({
      code: "dropped",
      resource,
      expected: `${address} is in the state`,
      observed: "it is not",
      facts: { address },
    }));
}

/** The update destroyed nothing, so a refresh must still find the object that the state has. */
function lostInUpdate(step: StepTrace, { trace }: Case): Breach[] {
  const change = changeIn(stageAfter(step, trace, "after-failure"));
  if (change?.action !== "create" || !storedAfter(step, change.resource)) return [];
  const [before, after] = [step.before, step.apply?.after].map((state) =>
    textOf(currentAt(state?.objects ?? [], change.address)?.value, "id"),
  );
  return [
    {
      code: "lost-in-update",
      resource: change.resource,
      expected: "the next refresh finds the object",
      observed: `it is dropped from the state${before === after ? "" : `, which has the id ${after} in place of ${before}`}`,
      suspect: "Update, which must store only what it has done when it fails",
    },
  ];
}

function ghosts({ before }: StepTrace, { after }: Apply): Breach[] {
  const isDestroyed = (id: string | undefined = ""): boolean => before.remote.has(id) && !after.remote.has(id);
  return after.objects
    .filter((object) => isManaged(object) && isDestroyed(idOf(object)))
    .map(({ resource, address }) => ({
      code: "destroyed-stays",
      resource,
      expected: `${address} is gone`,
      observed: "it is in the state",
      facts: { address },
    }));
}

/** An object that has just been applied, and is recorded with another provider configuration than its resource's. */
function misplaced({ declared }: StepTrace, { after, operations }: Apply): Breach[] {
  const aliased = declared?.structure?.aliased;
  const name = (isAliased: boolean): string => `the ${isAliased ? "aliased" : "default"} configuration`;
  return after.objects
    .filter(({ address }) => operations.some((one) => one.printedAddress === address && one.action !== "delete"))
    .filter(({ resource, alias }) => aliased && aliased.includes(resource) !== (alias !== undefined))
    .map(({ resource, alias }) => ({
      code: "other-provider",
      resource,
      expected: name(alias === undefined),
      observed: name(alias !== undefined),
    }));
}

/** A new object whose creation the provider was told to fail, and which the engine never called complete. */
function untainted({ before, failures }: StepTrace, { after, progress }: Apply): Breach[] {
  if (!failures.some(({ kind }) => kind === "simulated")) return [];
  const reached = (address: string, is: Milestone["is"]): boolean =>
    progress.some((one) => one.printedAddress === address && one.action === "create" && one.is === is);
  const isAlone = ({ address }: StoredObject): boolean =>
    !before.objects.some((one) => one.address === address && one.deposed);
  return after.objects
    .filter(
      (object) =>
        !object.tainted &&
        isAlone(object) &&
        after.remote.has(idOf(object) ?? "") &&
        !before.remote.has(idOf(object) ?? ""),
    )
    .filter(({ address }) => reached(address, "begun") && !reached(address, "complete"))
    .map(({ resource, address }) => ({
      facts: { address },
      code: "not-tainted",
      resource,
      expected: "tainted",
      observed: "not tainted",
    }));
}

function storedSign({ facts }: Violation, condition: string): Detection {
  return jsonSign("apply", { printedAddress: facts?.address ?? "" }, { path: ["id"] }, condition);
}
