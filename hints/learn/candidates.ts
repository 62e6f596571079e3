import type { Expression } from "../../model/scenario/expression.js";
import { uniqueBy } from "../../support/records.js";

/** Values of the forms that providers ask for in words of their own. Hosts and addresses are reserved for examples. */
const STRINGS = [
  ...["a", "abc", "planfuzz", "plan-fuzz", "plan_fuzz", "PLANFUZZ", "PlanFuzz", "plan.fuzz", "plan-fuzz-01", "abc123"],
  ...[
    "AB",
    "ABC",
    "ABC-123",
    "1",
    "42",
    "123456789012",
    "1.2.3",
    "v1.2.3",
    "#a0b1c2",
    "a0b1c2",
    "/plan/fuzz",
    "/planfuzz/",
  ],
  ...["https://example.com", "https://example.org/a", "a@example.com", "b@example.org", "example.com", "a.example.org"],
  ...["192.0.2.1", "192.0.2.2", "10.0.0.0/16", "10.1.0.0/24", "2001:db8::1", "2001:db8::/56", "02:00:00:00:00:01"],
  ...[
    "1s",
    "5m",
    "2h",
    "PT5M",
    "2130-01-02",
    "2130-01-02T03:04:05Z",
    "2131-02-03T04:05:06Z",
    "03:04",
    "0 3 * * *",
    "UTC",
  ],
  ...["{}", '{"k":1}', '{ "k": [1, 2] }', "YQ==", "8f14e45f-ceea-467f-a0e6-5d1b2c3a4f60"],
];
const NUMBERS = [
  "0",
  "1",
  "2",
  "3",
  "4",
  "5",
  "7",
  "8",
  "10",
  "16",
  "30",
  "32",
  "60",
  "64",
  "100",
  "128",
  "256",
  "1024",
];

/** What to try where a message states no rule that can be read. Its own words may be the values that it allows. */
export function candidatesFor(kind: "string" | "number", message: string): Expression[] {
  const words = message.match(kind === "string" ? /[\w][\w.:/-]*\w/g : /\b\d{1,4}\b/g) ?? [];
  const values = uniqueBy([...(kind === "string" ? STRINGS : NUMBERS), ...words.slice(0, 40)]);
  return values.map((value) => ({ kind, value: kind === "number" ? String(Number(value)) : value }));
}

/** A validator that passes most forms asks for none of them, and the server may well want a plain word. */
export function plainestOf(passed: readonly Expression[]): Expression[] {
  const usual = passed.filter((one) => one.kind === "string" && STRINGS.includes(one.value));
  const words = usual.filter((one) => "value" in one && /^[a-z][\w-]*$/i.test(String(one.value)));
  return usual.length > STRINGS.length / 2 && words.length > 0 ? words : [...passed];
}
