import { isAmong } from "../../model/trace/declared.js";
import { type Change, currentAt } from "../../model/trace/trace.js";
import type { Path } from "../../model/values/path.js";
import { fieldsAlong, isComputed } from "../../model/values/type.js";
import { lookup } from "../../support/records.js";
import type { Exemption } from "../property.js";
import { agreeIn } from "./imported.js";

export const normalised: Exemption<{ readonly promise: Change; readonly path: Path }> = {
  name: "normalised-by-provider",
  rule:
    "With `DiffSuppressFunc`, the legacy SDK may store a configured value in another spelling, which it then takes for " +
    "the same. So the second plan must not change it.",
  covers({ promise, path }, { replan, declared }, { trace, scenario }) {
    const { type, real, legacySdk } = lookup(trace.schemas, promise.type) ?? {};
    // No schema shows which real providers use that SDK. A generated synthetic one never respells.
    if (!type || !replan || path.length === 0 || scenario || !(real || legacySdk)) return false;
    const [name, fields] = [String(path[0]), fieldsAlong(type, path)];
    const isSet = isAmong(declared?.configured, promise.resource, name) || !fields.some(isComputed);
    const again = currentAt(replan, promise.address);
    const isQuiet = !again || agreeIn(type, name, again.before, again.after);
    return isSet && isQuiet && !fields.some((one) => one?.presence === "computed");
  },
};
