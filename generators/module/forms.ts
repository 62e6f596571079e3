import type { Chance } from "../../support/chance.js";

export type Choices = Pick<Chance, "pick" | "between" | "weighted">;

interface Definition {
  /** Of the variables and attributes that usually hold such text, less a plural's `s`. */
  readonly name?: RegExp;
  /** Tells such text from any other. */
  readonly text?: RegExp;
  /** `serial` differs among the elements of a case's collections, and is 0 elsewhere. */
  make(chance: Choices, serial: number): string;
}

const WORDS = ["web", "api", "data", "cache", "jobs", "edge", "auth", "logs", "mail", "shop", "blue", "green"];

export function word(chance: Choices, serial: number): string {
  return serial === 0
    ? chance.pick(WORDS)
    : `${WORDS[serial % WORDS.length]}${Math.floor(serial / WORDS.length) || ""}`;
}

const hex = (serial: number): string => `0a1b2c3d4e5f6${serial.toString(16).padStart(4, "0")}`;

/** The kinds of text that infrastructure code takes. The first that fits a name or a text is its form. */
const FORMS = {
  "ipv6-cidr": {
    name: /(ipv6|v6)_?(cidr|cidr_block|range)$/,
    text: /^[\da-f:]*:[\da-f:]*\/\d+$/i,
    make: (_, serial) => `2001:db8:${serial.toString(16)}::/56`,
  },
  cidr: {
    name: /(cidr|cidr_block|cidr_range|ip_range|address_space|address_prefixe?|_subnet)$/,
    text: /^(\d{1,3}\.){3}\d{1,3}\/\d\d?$/,
    make: (chance, serial) =>
      serial > 0
        ? `10.0.${serial % 256}.0/24`
        : `10.${chance.weighted([4, 0], [1, 20])}.0.0/${chance.weighted([10, 16], [1, 8], [2, 20], [2, 24], [1, 28])}`,
  },
  ip: {
    name: /(^|_)(ip|ip_addresse?|name_server|dns_server)$/,
    text: /^(\d{1,3}\.){3}\d{1,3}$/,
    make: (_, serial) => `10.0.0.${(serial % 240) + 10}`,
  },
  "function-arn": {
    name: /(lambda|function)\w*_arn$/,
    text: /^arn:aws:lambda:/,
    make: (chance, serial) => `arn:aws:lambda:us-east-1:123456789012:function:${word(chance, serial)}`,
  },
  arn: {
    name: /(^|_)arn$|permissions_boundary$/,
    text: /^arn:/,
    make: (chance, serial) => `arn:aws:iam::123456789012:role/${word(chance, serial)}`,
  },
  zone: {
    name: /(^|_)(az|availability_zone)$|^zone$/,
    text: /^[a-z]{2}-[a-z]+-\d[a-z]$/,
    make: (_, serial) => `us-east-1${"abcdef"[Math.max(0, serial - 1) % 6]}`,
  },
  region: {
    name: /(^|_)region$/,
    text: /^[a-z]{2}-[a-z]+-\d$/,
    make: (chance, serial) => ["us-east-1", "eu-west-1", "us-west-2"][(serial || chance.between(0, 2)) % 3] ?? "",
  },
  json: {
    name: /(^|_)(json|policy|policy_document)$/,
    text: /^\s*[{[]/,
    make: (chance, serial) =>
      JSON.stringify({
        Version: "2012-10-17",
        Statement: [{ Sid: word(chance, serial), Effect: "Allow", Action: "s3:GetObject", Resource: "*" }],
      }),
  },
  yaml: { name: /(^|_)yaml$/, make: (chance, serial) => `name: ${word(chance, serial)}\n` },
  base64: { name: /(^|_)(base64|b64)$/, make: (chance, serial) => btoa(word(chance, serial)) },
  account: { name: /account_id$/, text: /^\d{12}$/, make: (_, serial) => String(123456789012 + serial) },
  number: { text: /^\d+$/, make: (chance, serial) => String(serial || chance.between(1, 4)) },
  bool: { text: /^(true|false)$/, make: (chance) => chance.pick(["true", "false"]) },
  timestamp: { text: /^\d{4}-\d\d-\d\dT/, make: (_, serial) => `${2030 + serial}-01-02T03:04:05Z` },
  duration: { text: /^(\d+[hms])+$/, make: (chance, serial) => `${serial || chance.between(1, 48)}h` },
  regex: { name: /(^|_)regex/, text: /^\/.+\/$/, make: (chance) => chance.pick(["/[^a-z0-9]/", "/[^-a-zA-Z]/"]) },
  url: {
    name: /(^|_)(url|uri|endpoint)$/,
    text: /^https?:\/\//,
    make: (chance, serial) => `https://${word(chance, serial)}.example.com`,
  },
  email: { name: /email(_addresse?)?$/, make: (chance, serial) => `${word(chance, serial)}@example.com` },
  domain: {
    name: /(domain|domain_name|hostname|fqdn|zone_name)$/,
    make: (chance, serial) => `${word(chance, serial)}.example.com`,
  },
  version: {
    name: /(^|_)version$/,
    text: /^\d+(\.\d+)+$/,
    make: (chance, serial) => `1.${serial || chance.between(0, 30)}.0`,
  },
  "vpc-id": { name: /vpc_id$/, text: /^vpc-[\da-f]+$/, make: (_, serial) => `vpc-${hex(serial)}` },
  "subnet-id": { name: /subnet_id$/, text: /^subnet-[\da-f]+$/, make: (_, serial) => `subnet-${hex(serial)}` },
  "group-id": { name: /security_group_id$/, text: /^sg-[\da-f]+$/, make: (_, serial) => `sg-${hex(serial)}` },
  image: { name: /(^|_)ami(_id)?$/, text: /^ami-[\da-f]+$/, make: (_, serial) => `ami-${hex(serial)}` },
  delimiter: { name: /(delimiter|separator)$/, make: (chance) => chance.pick(["-", "_", ".", "", "--", "/"]) },
} as const satisfies Record<string, Definition>;

export type Form = keyof typeof FORMS;

const DEFINITIONS = Object.entries(FORMS) as [Form, Definition][];

export function formOfName(name: string): Form | undefined {
  const singular = name.toLowerCase().replace(/^(var)?\.|(?<!s)s$/g, "");
  return DEFINITIONS.find(([, form]) => form.name?.test(singular))?.[0];
}

export function formOfText(text: string): Form | undefined {
  return DEFINITIONS.find(([, form]) => form.text?.test(text))?.[0];
}

export function textOfForm(form: Form, chance: Choices, serial: number): string {
  return FORMS[form].make(chance, serial);
}
