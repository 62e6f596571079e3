import { dirname, join } from "node:path";
import type { PreparedStep } from "../../../engine/batch/prepared-case.js";
import { addressIn, repetitionOf } from "../../../hcl/read/module.js";
import { type Reference, referencesOf } from "../../../hcl/read/references.js";
import type { Block } from "../../../hcl/tree/block.js";
import { blocksIn, itemsIn, sets, settingOf } from "../../../hcl/tree/block.js";
import type { Expr, Range } from "../../../hcl/tree/expr.js";
import { parseFile } from "../../../hcl/tree/parse.js";
import { moduleAddress } from "../../../model/scenario/address.js";
import type { Message } from "../../../model/trace/message.js";
import { descendants } from "../../../support/graph.js";
import { memoized } from "../../../support/records.js";

/** Where in a module's source one of the engine's messages is. */
export interface Location {
  readonly file: string;
  readonly line: number;
  /** That line. */
  readonly source: string;
  /** What the addresses of its module start with. */
  readonly prefix: string;
  /** The type of the top-level block. */
  readonly block: string;
  /** Of the block, or of the local value, within its module. */
  readonly address: string;
  /** The argument or nested block that the line is in. A condition's is `condition`, `condition2` and so on. */
  readonly argument?: string;
  /** That argument or nested block, and the block's `count` or `for_each`. */
  readonly part?: Block | Expr;
  readonly repetition?: Expr;
  readonly top?: Block;
}

/** A file may be all one line. */
const MOST_SHOWN = 300;

/** The engine names only a file and a line. A finding must outlive an edit above it, so it goes by the block and argument. */
export class Locator {
  private readonly parsed: (file: string) => Block | undefined;

  constructor(private readonly step: PreparedStep) {
    this.parsed = memoized((path) => {
      const text = step.files("")[join(step.directory ?? "", path)];
      return typeof text !== "string" || /\.tfvars/.test(path) ? undefined : parseFile({ path, text });
    });
  }

  locate({ range, shown = [] }: Message): Location | undefined {
    const { file: path = "", line = 0, block: context = "" } = range ?? {};
    const file = this.parsed(path);
    if (!file) return undefined;
    const lines = file.file.text.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const end = start + (lines[line - 1]?.length ?? 0);
    const isHere = (range: Range): boolean => range.start <= end && range.end > start;
    const key = this.step.modules?.("").find(({ Dir }) => Dir === dirname(path))?.Key;
    const prefix = key ? `${moduleAddress(key.split("."))}.` : "";
    // The assertions beside a module have another name in the copy.
    const place = {
      file: path.replace(/(?<=\.planfuzz\.hcl)\.tf$/, ""),
      line,
      source: lines[line - 1]?.trim().slice(0, MOST_SHOWN) ?? "",
      prefix,
    };

    // Where several things share the line, as in JSON, the message tells them apart.
    const best = <T>(all: readonly T[], isMeant: (one: T) => boolean): T | undefined => all.find(isMeant) ?? all[0];
    const top = best(file.blocks.filter(isHere), ({ type, labels }) =>
      `${context}.`.replace(/\[\d+\]/g, "").startsWith(`${[type, ...labels].join(".")}.`),
    );
    if (!top) return { ...place, block: "", address: path };

    const isShown = ({ names }: Reference): boolean =>
      shown.some(([one]) => `${names.join(".")}.`.startsWith(`${one.replace(/\[.*/s, "")}.`));
    const item = best(
      itemsIn(top).filter(({ range }) => isHere(range)),
      ({ part }) => referencesOf(part).some(isShown),
    );
    const found = {
      ...place,
      top,
      block: top.type,
      address: addressIn(top),
      repetition: repetitionOf(top),
      argument: item?.name,
      part: item?.part,
    };
    if (top.type === "locals") return { ...found, address: `local.${item?.name}`, argument: undefined };
    if (item?.name !== "lifecycle" && item?.name !== "assert") return found;

    const setting = blocksIn(top, "lifecycle")
      .flatMap(itemsIn)
      .find(({ part }) => "kind" in part && isHere(part));
    if (setting) return { ...found, argument: setting.name, part: setting.part };
    const conditions = descendants(top, ({ blocks }) => blocks).filter(
      (one) => one !== top && sets(one, "condition") && one.start <= end,
    );
    return {
      ...found,
      argument: `condition${conditions.length > 1 ? conditions.length : ""}`,
      part: settingOf(conditions.at(-1), "condition"),
    };
  }
}
