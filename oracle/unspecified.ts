/** Where the documentation does not say what must happen. Each is explained in docs/properties.md. */
export type Reason =
  | "null or empty map"
  | "key of an unset computed map"
  | "key of an untyped value on one side"
  | "ignored element changes type"
  | "reference into a partly unknown list"
  | "trigger is created or deleted"
  | "trigger may change type"
  | "computed nested attribute is unset"
  | "unknown object shows no attributes"
  | "null element forces replacement"
  | "forgotten object is gone"
  | "outside the targets"
  | "sensitivity may change";

/** Thrown by any part of the oracle, to end its reasoning about one instance. */
export class Unspecified extends Error {
  constructor(readonly reason: Reason) {
    super(reason);
  }
}
