import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunOptions } from "../../index.js";
import { PACKAGE_ROOT } from "../../support/package.js";

export type ExampleName = "label" | "subnets" | "network";

/** A bug of the kind that module authors have, as an edit of an example's `main.tf`. */
export interface PlantedBug {
  readonly name: string;
  readonly module: ExampleName;
  readonly edits: readonly (readonly [right: string, wrong: string])[];
  /** The finding that it must give. */
  readonly property: string;
  readonly place: string;
}

/** What a run on each example needs. None has hints. */
export const EXAMPLE_OPTIONS: Readonly<Record<ExampleName, RunOptions>> = {
  label: {},
  subnets: {},
  network: { simulate: true, providers: ["aws@5.20.0"] },
};

export const PLANTED: readonly PlantedBug[] = [
  {
    name: "a valid region is missing from a table",
    module: "label",
    edits: [['    ap-south-1 = "aps1"\n', ""]],
    property: "accepts-valid",
    place: "local.given",
  },
  {
    name: "a shortened id has no room for the delimiter",
    module: "label",
    edits: [[" - length(var.delimiter)", ""]],
    property: "assertions-hold",
    place: "check.id_fits",
  },
  {
    name: "a part that is named twice is a duplicate key",
    module: "label",
    edits: [["distinct(var.order)", "var.order"]],
    property: "accepts-valid",
    place: "local.own_tags",
  },
  {
    name: "the last slot is beyond the block",
    module: "subnets",
    edits: [["4, network.slot)", "4, network.slot + 1)"]],
    property: "accepts-valid",
    place: "local.networks",
  },
  {
    name: "blocks go by position in the list",
    module: "subnets",
    edits: [["4, network.slot)", "4, index(var.networks, network))"]],
    property: "edits-stay-local",
    place: "var.networks",
  },
  {
    name: "an output needs a host that may not be reserved",
    module: "subnets",
    edits: [["try(hosts[0], null)", "hosts[0]"]],
    property: "accepts-valid",
    place: "output.gateways",
  },
  {
    name: "a route needs a gateway that is switched off",
    module: "network",
    edits: [["if var.enable_vpn_gateway && var.propagate_vpn_routes", "if var.propagate_vpn_routes"]],
    property: "accepts-valid",
    place: "aws_vpn_gateway_route_propagation.private",
  },
  {
    name: "for_each goes over ids that are unknown",
    module: "network",
    edits: [
      [
        "var.public_subnets\n\n  subnet_id      = aws_subnet.public[each.key].id",
        "toset([for subnet in aws_subnet.public : subnet.id])\n\n  subnet_id      = each.value",
      ],
    ],
    property: "accepts-valid",
    place: "aws_route_table_association.public",
  },
  {
    name: "database subnets are counted",
    module: "network",
    edits: [
      ["for_each = toset(var.database_subnets)", "count = length(var.database_subnets)"],
      ["cidr_block        = each.value\n", "cidr_block        = var.database_subnets[count.index]\n"],
      ["parseint(substr(md5(each.value), 0, 2), 16)", "count.index"],
    ],
    property: "edits-stay-local",
    place: "var.database_subnets",
  },
  {
    name: "a NAT gateway needs a public subnet that there may not be",
    module: "network",
    edits: [["var.enable_nat_gateway && local.has_gateway", "var.enable_nat_gateway"]],
    property: "accepts-valid",
    place: "local.nat_subnets",
  },
];

export function exampleFolder(name: ExampleName): string {
  return join(PACKAGE_ROOT, "examples", "modules", name);
}

/** Copies the example into `dir`, with the bug in it. */
export function plant({ name, module, edits }: PlantedBug, dir: string): string {
  cpSync(exampleFolder(module), dir, { recursive: true });
  const path = join(dir, "main.tf");
  const planted = edits.reduce(
    (text, [right, wrong]) => {
      if (!text.includes(right)) throw new Error(`"${name}" no longer fits ${module}/main.tf`);
      return text.replace(right, () => wrong);
    },
    readFileSync(path, "utf8"),
  );
  writeFileSync(path, planted);
  return dir;
}
