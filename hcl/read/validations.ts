import { getExpressionAst } from "@cdktn/hcl2json";
import { both, type Constraint, either, type Shape, UNCONSTRAINED } from "../../model/values/constraint.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { type Block, blocksIn, unwrapped } from "./blocks.js";
import { type Ast, argumentsOf, bare, literalOf, literalsOf } from "./literal.js";

/** For each comparison, the one that holds with its sides swapped, and the one that holds where it doesn't. */
const COMPARISONS: Dictionary<{ readonly swapped: string; readonly negated: string }> = {
  equal: { swapped: "equal", negated: "notEqual" },
  notEqual: { swapped: "notEqual", negated: "equal" },
  lessThan: { swapped: "greaterThan", negated: "greaterThanOrEqual" },
  lessThanOrEqual: { swapped: "greaterThanOrEqual", negated: "greaterThan" },
  greaterThan: { swapped: "lessThan", negated: "lessThanOrEqual" },
  greaterThanOrEqual: { swapped: "lessThanOrEqual", negated: "lessThan" },
};

/** What a variable's `validation` blocks and `nullable` allow, as far as their conditions have a common form. */
export async function readValidations(variable: Block): Promise<Constraint> {
  const reader = new ConditionReader(["var", variable.labels[0] ?? ""]);
  let constraint: Constraint = variable.body.nullable === false ? [{ isNull: false }] : UNCONSTRAINED;
  for (const { body } of blocksIn(variable, "validation", 0)) {
    const condition = await getExpressionAst("condition", `(${unwrapped(String(body.condition))}\n)`).catch(() => null);
    constraint = both(constraint, reader.read(condition ?? undefined, true));
  }
  return constraint;
}

/** Reads what conditions say about one value, such as `var.x` or the symbol of a `for`. */
class ConditionReader {
  constructor(private readonly subject: readonly string[]) {}

  /** The values for which the condition comes out as `holds`. */
  read(condition: Ast | undefined, holds: boolean): Constraint {
    const ast = bare(condition);
    const [first, second, third] = ast?.children ?? [];
    switch (ast?.type) {
      case "literalValue":
        return literalOf(ast) === !holds ? [] : UNCONSTRAINED;
      case "unaryOp":
        return this.read(first, !holds);
      case "conditional":
        return either(
          both(this.read(first, true), this.read(second, holds)),
          both(this.read(first, false), this.read(third, holds)),
        );
      case "binaryOp": {
        const { operator } = ast.meta;
        const comparison = lookup(COMPARISONS, operator);
        if (comparison) return this.comparison(holds ? operator : comparison.negated, first, second);
        const join = (operator === "logicalAnd") === holds ? both : either;
        return join(this.read(first, holds), this.read(second, holds));
      }
      case "function":
        return this.call(ast.meta.name, ast.children, holds);
      default:
        return this.about(ast, { values: [holds] });
    }
  }

  private call(name: string, [first, second]: readonly Ast[], holds: boolean): Constraint {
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
        return this.quantified(bare(first), (name === "alltrue") === holds, holds);
      default:
        return UNCONSTRAINED;
    }
  }

  /** `isEvery`: each of the list's conditions comes out as `holds`, and not just one. */
  private quantified(list: Ast | undefined, isEvery: boolean, holds: boolean): Constraint {
    if (list?.type === "tuple") {
      const parts = list.children.map((part) => this.read(part, holds));
      return isEvery ? parts.reduce(both, UNCONSTRAINED) : parts.reduce(either, []);
    }
    if (list?.type !== "for" || !isEvery) return UNCONSTRAINED;
    const [collection, condition, filter] = list.children;
    const of = (symbol: string): Constraint => {
      const reader = new ConditionReader([symbol]);
      return either(filter ? reader.read(filter, false) : [], reader.read(condition, holds));
    };
    const { keyVar, valVar } = list.meta;
    const [map] = argumentsOf(collection, "keys");
    if (map) return this.about(map, { keys: of(valVar) });
    return this.about(argumentsOf(collection, "values")[0] ?? collection, { keys: of(keyVar), elements: of(valVar) });
  }

  private comparison(operator: string, left: Ast | undefined, right: Ast | undefined): Constraint {
    const value = literalOf(right);
    if (value === undefined) {
      if (literalOf(left) !== undefined) return this.comparison(COMPARISONS[operator]?.swapped ?? "", right, left);
      const [rounded] = [left, right].flatMap((side) => argumentsOf(side, "floor", "ceil"));
      return operator === "equal" ? this.about(rounded, { isWhole: true }) : UNCONSTRAINED;
    }
    if (value === null) return this.about(left, { isNull: operator === "equal" });
    const [measured] = argumentsOf(left, "length");
    if (measured && typeof value === "number") return this.length(measured, operator, value);
    if (operator === "equal") return this.about(uncased(left), { values: [value] });
    if (operator === "notEqual") return this.about(uncased(left), { excluded: [value] });
    if (typeof value !== "number") return UNCONSTRAINED;
    const excluded = operator.endsWith("OrEqual") ? undefined : [value];
    return this.about(left, { [operator.startsWith("less") ? "maximum" : "minimum"]: value, excluded });
  }

  private length(measured: Ast, operator: string, count: number): Constraint {
    const bounds: Dictionary<Shape> = {
      equal: { minLength: count, maxLength: count },
      notEqual: count === 0 ? { minLength: 1 } : {},
      lessThan: { maxLength: count - 1 },
      lessThanOrEqual: { maxLength: count },
      greaterThan: { minLength: count + 1 },
      greaterThanOrEqual: { minLength: count },
    };
    const shape = bounds[operator] ?? {};
    const search = argumentsOf(measured, "regexall");
    if (search.length === 0) return this.about(argumentsOf(measured, "trimspace", "keys")[0] ?? measured, shape);
    return shape.minLength === 1 || shape.maxLength === 0 ? this.match(search, shape.minLength === 1) : UNCONSTRAINED;
  }

  private match([expression, searched]: readonly Ast[], holds: boolean): Constraint {
    const pattern = literalOf(expression);
    if (typeof pattern !== "string") return UNCONSTRAINED;
    return this.about(searched, holds ? { patterns: [pattern] } : { excludedPatterns: [pattern] });
  }

  /** What it means for the subject that `expression` has a shape. Hardly any test passes null, so null is left out. */
  private about(expression: Ast | undefined, shape: Shape): Constraint {
    const ast = bare(expression);
    const segments = ast?.type === "scopeTraversal" ? ast.meta.traversal.map(({ segment }) => segment) : [];
    const names = segments.map((segment) => segment.replace(/^"|"$/g, ""));
    if (!this.subject.every((name, index) => name === names[index])) return UNCONSTRAINED;
    return names
      .slice(this.subject.length)
      .reduceRight<Constraint>(
        (inner, name) => [{ isNull: false, attributes: { [name]: inner } }],
        [{ isNull: false, ...shape }],
      );
  }
}

/** A constant that such a function's result can equal comes through it unchanged. */
function uncased(ast: Ast | undefined): Ast | undefined {
  return argumentsOf(ast, "lower", "upper", "trimspace")[0] ?? ast;
}
