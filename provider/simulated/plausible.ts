import { bodyOf, fieldsOf, type Type } from "../../model/values/type.js";
import { mappingOf, nullOf, sequenceOf, stringOf, type Value } from "../../model/values/value.js";
import { mapValues } from "../../support/records.js";

/** The object whose attribute is made up. */
export interface Owner {
  /** As `aws_vpc`, for a data source too. */
  readonly type: string;
  /** Differs from object to object. */
  readonly serial: number;
  /** That of each list, if not the usual one. */
  readonly listLength?: number;
}

/** Is in each made-up text that has room for it. */
export const MADE_UP = "simulated";

const REGION = "us-east-1";
const ACCOUNT = "123456789012";
const ZONES = 6;
const LIST_LENGTH = 3;

/** By `TYPE.ATTRIBUTE`, with a list's plural taken off. The first that matches gives the text. */
const TEXTS: readonly (readonly [RegExp, (owner: Owner, index: number) => string])[] = [
  [/zone_id$/, ({ type, serial }, index) => (type.includes("availability") ? `use1-az${index + 1}` : `Z${serial}`)],
  [/zones?\.(name|id)$|availability_zone$/, (_, index) => `${REGION}${String.fromCharCode(97 + index)}`],
  [/region\.(name|id)$|[._]region$/, () => REGION],
  [/\.location$/, () => "eastus"],
  [/partition\.id$|\.partition$/, () => "aws"],
  [/dns_suffix$/, () => "amazonaws.com"],
  [/(account|owner)_id$|caller_identity\.id$/, () => ACCOUNT],
  [
    /[._]arn$/,
    ({ type, serial }, index) => {
      const [, service, ...kind] = type.split("_");
      return `arn:aws:${service}:${REGION}:${ACCOUNT}:${kind.join("-") || service}/${MADE_UP}-${serial}-${index}`;
    },
  ],
  [/ipv6_cidr(_block)?$/, ({ serial }, index) => `2001:db8:${(serial % 0xffff).toString(16)}:${index + 1}00::/56`],
  [/cidr(_block|_range)?$|address_(prefix|space)$/, ({ serial }, index) => `10.${(serial + index) % 256}.0.0/16`],
  [/ipv6(_address)?$/, (_, index) => `2001:db8::${index + 1}`],
  [/[._]ip(_address)?$/, ({ serial }, index) => `192.0.2.${((serial + index) % 254) + 1}`],
  [
    /[._](json|policy|document)$/,
    ({ serial }) =>
      JSON.stringify({
        Version: "2012-10-17",
        Statement: [{ Sid: `${MADE_UP}${serial}`, Effect: "Allow", Action: "*", Resource: "*" }],
      }),
  ],
  [/[._](url|uri|endpoint|issuer)$/, ({ serial }) => `https://${MADE_UP}-${serial}.example.com`],
  [/(dns|dns_name|domain_name|fqdn|hostname)$/, ({ serial }) => `${MADE_UP}-${serial}.example.com`],
  [/(rfc3339|_date|_time|_at)$/, () => "2024-01-02T03:04:05Z"],
  [/(base64|b64_std|certificate_authority\.data)$/, () => btoa(MADE_UP)],
  [/[._]version$/, () => "1.0"],
];

/** A value that an attribute of this name could have, so that a module can go on with it. */
export function plausibleValue(owner: Owner, name: string, type: Type, index: number = 0): Value {
  if (type === "dynamic") return nullOf(type);
  if (type === "bool") return { kind: "bool", value: false };
  if (type === "number") return { kind: "number", value: String(index + 1) };
  if (type === "string") {
    const text = TEXTS.find(([pattern]) => pattern.test(`${owner.type}.${name}`))?.[1](owner, index);
    return stringOf(text ?? `${MADE_UP}-${owner.serial}${index > 0 ? `-${index}` : ""}`);
  }
  switch (type.kind) {
    case "map":
      return mappingOf(type, {});
    case "tuple":
      return sequenceOf(
        type,
        type.elements.map((element, at) => plausibleValue(owner, name, element, at)),
      );
    case "object":
      return mappingOf(
        type,
        mapValues(fieldsOf(type), (field, key) => plausibleValue(owner, `${name}.${key}`, field.type)),
      );
    default: {
      const element = bodyOf({ type });
      const strings = /zones/.test(`${owner.type}.${name}`) ? ZONES : LIST_LENGTH;
      const items = Array.from({ length: owner.listLength ?? (element === "string" ? strings : 1) }, (_, at) =>
        plausibleValue(owner, name.replace(/(?<=ss|x)es$|(?<!s)s$/, ""), element, at),
      );
      return sequenceOf(type, items);
    }
  }
}
