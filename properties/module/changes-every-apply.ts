import { isAmong } from "../../model/trace/declared.js";
import { isManaged } from "../../model/trace/trace.js";
import { mismatches } from "../../model/values/compare.js";
import type { Property } from "../property.js";
import { isPlanned } from "../shared/words.js";

/** No resource takes a value from a function that gives a new one in every run. */
export const changesEveryApply: Property = {
  name: "changes-every-apply",
  severity: "misleads",
  isOfModules: true,
  kinds: {
    changes: { symptom: "a function such as timestamp() changes a resource on every apply" },
  },
  rule:
    "The pages of `timestamp`, `plantimestamp`, `uuid` and `bcrypt` say that each gives a new value in every run, " +
    "so a resource that uses one has a change in every plan, unless `ignore_changes` covers it.",
  isNotice: true,
  applies: ({ replan, declared }) => replan !== undefined && Boolean(declared?.volatile?.length),
  check: ({ replan = [], declared }) =>
    replan.filter(isManaged).flatMap(({ resource, action, before, after }) => {
      const names = mismatches(before, after).map(([name]) => String(name));
      const attribute = names.find((name) => declared?.volatile?.includes(`${resource}.${name}`));
      if (attribute === undefined && !isAmong(declared?.volatile, resource)) return [];
      return {
        code: "changes",
        resource,
        path: attribute === undefined ? undefined : [attribute],
        expected: "no change, as with ignore_changes or a time_static resource",
        observed: isPlanned(action),
      };
    }),
};
