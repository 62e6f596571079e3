import type { Literal } from "../../model/values/constraint.js";
import { both, type Constraint, either, type Shape, UNCONSTRAINED } from "../../model/values/constraint.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { type Block, blocksIn, labelIn, settingOf } from "../tree/block.js";
import { argumentsOf, type Expr, literalOf, truthOf } from "../tree/expr.js";

/** For each comparison, the one that holds with its sides swapped, and the one that holds where it doesn't. */
const COMPARISONS: Dictionary<{ readonly swapped: string; readonly negated: string }> = {
  "==": { swapped: "==", negated: "!=" },
  "!=": { swapped: "!=", negated: "==" },
  "<": { swapped: ">", negated: ">=" },
  "<=": { swapped: ">=", negated: ">" },
  ">": { swapped: "<", negated: "<=" },
  ">=": { swapped: "<=", negated: "<" },
};

/** What a variable's `validation` blocks and `nullable` allow, as far as their conditions have a common form. */
export function readValidations(variable: Block): Constraint {
  const reader = new ConditionReader(["var", labelIn(variable)]);
  const start = truthOf(settingOf(variable, "nullable")) === false ? [{ isNull: false }] : UNCONSTRAINED;
  return conditionsOf(variable).reduce(
    (constraint, condition) => both(constraint, reader.read(condition, true)),
    start,
  );
}

export function conditionsOf(variable: Block): Expr[] {
  return blocksIn(variable, "validation").flatMap((block) => settingOf(block, "condition") ?? []);
}

/** Reads what conditions say about one value, such as `var.x` or the symbol of a `for`. */
class ConditionReader {
  constructor(private readonly subject: readonly string[]) {}

  /** The values for which the condition comes out as `holds`. */
  read(condition: Expr | undefined, holds: boolean): Constraint {
    switch (condition?.kind) {
      case "bool":
        return condition.value === holds ? UNCONSTRAINED : [];
      case "conditional":
        return either(
          both(this.read(condition.condition, true), this.read(condition.ifTrue, holds)),
          both(this.read(condition.condition, false), this.read(condition.ifFalse, holds)),
        );
      case "operation": {
        const {
          operator,
          operands: [first, second],
        } = condition;
        if (!second) return this.read(first, !holds);
        const comparison = lookup(COMPARISONS, operator);
        if (comparison) return this.comparison(holds ? operator : comparison.negated, first, second);
        const join = (operator === "&&") === holds ? both : either;
        return join(this.read(first, holds), this.read(second, holds));
      }
      case "call":
        return this.call(condition.name, condition.args, holds);
      default:
        return this.about(condition, { values: [holds] });
    }
  }

  private call(name: string, [first, second]: readonly Expr[], holds: boolean): Constraint {
    const text = literalOf(second);
    switch (name) {
      case "contains": {
        const values = literalsOf(first);
        const [map] = argumentsOf(first, "keys");
        if (values) return this.about(uncased(second), holds ? { values } : { excluded: values });
        return holds && typeof text === "string"
          ? this.about(map, { attributes: { [text]: [{ isNull: false }] } })
          : UNCONSTRAINED;
      }
      case "can": {
        const [network] = argumentsOf(first, "cidrhost", "cidrnetmask", "cidrsubnet", "cidrsubnets");
        if (network && holds) return this.about(network, { format: "cidr" });
        return this.match(argumentsOf(first, "regex"), holds);
      }
      case "startswith":
      case "endswith":
        if (!holds || typeof text !== "string") return UNCONSTRAINED;
        return this.about(first, name === "startswith" ? { prefix: text } : { suffix: text });
      case "try":
        return this.read(first, holds);
      case "alltrue":
      case "anytrue":
        return this.quantified(first, (name === "alltrue") === holds, holds);
      default:
        return UNCONSTRAINED;
    }
  }

  /** `isEvery`: each of the list's conditions comes out as `holds`, and not just one. */
  private quantified(list: Expr | undefined, isEvery: boolean, holds: boolean): Constraint {
    if (list?.kind === "tuple") {
      const parts = list.items.map((part) => this.read(part, holds));
      return isEvery ? parts.reduce(both, UNCONSTRAINED) : parts.reduce(either, []);
    }
    if (list?.kind !== "for" || !isEvery) return UNCONSTRAINED;
    const { collection, result: condition, filter, symbols } = list;
    const of = (symbol: string): Constraint => {
      const reader = new ConditionReader([symbol]);
      return either(filter ? reader.read(filter, false) : [], reader.read(condition, holds));
    };
    const [valVar = "", keyVar = ""] = symbols.toReversed();
    const [map] = argumentsOf(collection, "keys");
    if (map) return this.about(map, { keys: of(valVar) });
    return this.about(argumentsOf(collection, "values")[0] ?? collection, { keys: of(keyVar), elements: of(valVar) });
  }

  private comparison(operator: string, left: Expr | undefined, right: Expr | undefined): Constraint {
    const value = literalOf(right);
    if (value === undefined) {
      if (literalOf(left) !== undefined) return this.comparison(COMPARISONS[operator]?.swapped ?? "", right, left);
      const [rounded] = [left, right].flatMap((side) => argumentsOf(side, "floor", "ceil"));
      return operator === "==" ? this.about(rounded, { isWhole: true }) : UNCONSTRAINED;
    }
    if (value === null) return this.about(left, { isNull: operator === "==" });
    const [measured] = argumentsOf(left, "length");
    if (measured && typeof value === "number") return this.length(measured, operator, value);
    if (operator === "==") return this.about(uncased(left), { values: [value] });
    if (operator === "!=") return this.about(uncased(left), { excluded: [value] });
    if (typeof value !== "number") return UNCONSTRAINED;
    const excluded = operator.endsWith("=") ? undefined : [value];
    return this.about(left, { [operator.startsWith("<") ? "maximum" : "minimum"]: value, excluded });
  }

  private length(measured: Expr, operator: string, count: number): Constraint {
    const bounds: Dictionary<Shape> = {
      "==": { minLength: count, maxLength: count },
      "!=": count === 0 ? { minLength: 1 } : {},
      "<": { maxLength: count - 1 },
      "<=": { maxLength: count },
      ">": { minLength: count + 1 },
      ">=": { minLength: count },
    };
    const shape = bounds[operator] ?? {};
    const search = argumentsOf(measured, "regexall");
    if (search.length === 0) return this.about(argumentsOf(measured, "trimspace", "keys")[0] ?? measured, shape);
    return shape.minLength === 1 || shape.maxLength === 0 ? this.match(search, shape.minLength === 1) : UNCONSTRAINED;
  }

  private match([expression, searched]: readonly Expr[], holds: boolean): Constraint {
    const pattern = literalOf(expression);
    if (typeof pattern !== "string") return UNCONSTRAINED;
    return this.about(searched, holds ? { patterns: [pattern] } : { excludedPatterns: [pattern] });
  }

  /** What it means for the subject that `expression` has a shape. Hardly any test passes null, so null is left out. */
  private about(expression: Expr | undefined, shape: Shape): Constraint {
    const steps = expression?.kind === "reference" ? expression.steps : [];
    const names = [
      expression?.kind === "reference" ? expression.root : "",
      ...steps.map((step) =>
        step.kind === "attribute" ? step.name : step.kind === "index" ? literalOf(step.key) : undefined,
      ),
    ];
    if (names.includes(undefined)) return UNCONSTRAINED;
    if (!this.subject.every((name, index) => name === names[index])) return UNCONSTRAINED;
    return names
      .slice(this.subject.length)
      .reduceRight<Constraint>(
        (inner, name) => [{ isNull: false, attributes: { [String(name)]: inner } }],
        [{ isNull: false, ...shape }],
      );
  }
}

/** A constant that such a function's result can equal comes through it unchanged. */
function uncased(ast: Expr | undefined): Expr | undefined {
  return argumentsOf(ast, "lower", "upper", "trimspace")[0] ?? ast;
}

/** The constants of a list as it is written, less any null. */
function literalsOf(expr: Expr | undefined): Literal[] | undefined {
  const list = argumentsOf(expr, "toset", "tolist")[0] ?? expr;
  const items = list?.kind === "tuple" ? list.items.map(literalOf) : [undefined];
  return items.includes(undefined) ? undefined : items.flatMap((item) => item ?? []);
}
