import type { Dictionary } from "../../support/records.js";
import { groupBy, lookup, memoized, weaklyMemoized } from "../../support/records.js";
import type { Module, ModuleTree } from "../read/module.js";
import { repetitionOf } from "../read/module.js";
import { referenceOf, referentOf } from "../read/references.js";
import type { Guard } from "../read/sites.js";
import type { Block } from "../tree/block.js";
import { labelIn, sets, settingOf, settingsOf } from "../tree/block.js";
import type { Access, Expr, ExprOf } from "../tree/expr.js";
import { argumentsOf, entriesOf, literalOf, truthOf } from "../tree/expr.js";
import { unquoted } from "../tree/parse.js";
import { ESTIMATED_FUNCTIONS, ESTIMATED_OPERATORS } from "./functions.js";
import type { Guess } from "./guess.js";
import {
  asBool,
  asList,
  asText,
  attempt,
  elementAt,
  elementsOf,
  FAILURE,
  fail,
  isList,
  isObject,
  isOn,
  setOf,
} from "./guess.js";

/** The values of a module's variables, where they are set. */
export type Given = (name: string) => { readonly value: Guess } | undefined;

/** What a reference gives that leads out of the configuration, such as one to a resource. */
export type Outside = (reference: ExprOf<"reference">, module: Module, scope: Estimator) => Guess;

/** The instances of a block that are looked into. */
const MOST_INSTANCES = 4;

const variablesOf = weaklyMemoized((module: Module) => new Map(module.variables.map((one) => [labelIn(one), one])));

/**
 * Works out roughly what a module's expressions give, in microseconds where an engine needs a second. It only chooses
 * inputs: no verdict rests on it.
 */
export class Estimator {
  private constructor(
    private readonly tree: ModuleTree,
    private readonly outside: Outside,
    /** By `var.NAME` and `local.NAME`. */
    private readonly named: (address: string) => Guess,
    private readonly symbols: Dictionary<Guess>,
    /** Of the called modules that have one instance. */
    private readonly children: Map<Block, Estimator | undefined>,
  ) {}

  static of(tree: ModuleTree, given: Given, outside: Outside): Estimator {
    const begun = new Set<string>();
    const named = memoized((address): Guess => {
      if (begun.has(address)) return undefined;
      begun.add(address);
      const [root, name = ""] = address.split(".");
      return root === "var" ? estimator.variable(name, given) : estimator.guess(lookup(tree.module.locals, name));
    });
    const estimator: Estimator = new Estimator(tree, outside, named, {}, new Map());
    return estimator;
  }

  /** Nothing for an expression that fails. */
  guess(expr: Expr | undefined): Guess {
    return attempt(
      () => expr && this.evaluate(expr),
      () => undefined,
    );
  }

  fails(expr: Expr): boolean {
    return attempt(
      () => this.evaluate(expr) === FAILURE,
      () => true,
    );
  }

  /** A few of the scopes that a guard lets the engine into. Where it is not known which, one with unknown symbols. */
  past(guard: Guard): Estimator[] {
    if (guard.kind === "call") {
      const given: Given = (name) =>
        sets(guard.call, name) ? { value: this.guess(settingOf(guard.call, name)) } : undefined;
      return [Estimator.of(guard.tree, given, this.outside)];
    }
    const value = attempt(
      () => this.evaluate(guard.expr),
      () => null,
    );
    if (guard.kind === "holds") return value === undefined || String(value) === String(guard.wanted) ? [this] : [];
    if (guard.kind === "none") return value === undefined || value === null || isOn(value) ? [] : [this];
    if (guard.kind === "count") {
      const count = value === undefined ? 1 : Number(value);
      // The last is the likeliest to have no element in a list.
      return Array.from({ length: Math.min(count, MOST_INSTANCES) }, (_, at) =>
        this.with({ count: { index: at > 0 ? count - at : 0 } }),
      );
    }
    const elements =
      value === undefined
        ? [[undefined, undefined]]
        : attempt(
            () => elementsOf(value),
            () => [],
          );
    return elements
      .slice(0, MOST_INSTANCES)
      .map(([key, value]) =>
        guard.kind === "each"
          ? this.with({ [guard.iterator]: { key, value } })
          : this.inLoop(guard.symbols, key, value),
      );
  }

  /** The expression of the local value that a reference names. */
  localAt(reference: ExprOf<"reference">): Expr | undefined {
    return reference.root === "local"
      ? lookup(this.tree.module.locals, referenceOf(reference).names[1] ?? "")
      : undefined;
  }

  private with(symbols: Dictionary<Guess>): Estimator {
    return new Estimator(this.tree, this.outside, this.named, { ...this.symbols, ...symbols }, this.children);
  }

  private inLoop([first = "", second]: readonly string[], key: Guess, value: Guess): Estimator {
    return this.with(second === undefined ? { [first]: value } : { [first]: key, [second]: value });
  }

  private variable(name: string, given: Given): Guess {
    const { type, nullable, default: usual } = settingsOf(variablesOf(this.tree.module).get(name) ?? []);
    const own = given(name);
    const isSet = own && (own.value !== null || truthOf(nullable) !== false);
    return this.typed(isSet ? own.value : this.guess(usual), unquoted(type));
  }

  /** With the defaults of its optional attributes. */
  private typed(value: Guess, type: Expr | undefined): Guess {
    if (type?.kind !== "call") return value;
    const [inner] = type.args;
    if (isList(value)) {
      const items = value.map((item) => this.typed(item, inner));
      return type.name === "set" ? setOf(items) : items;
    }
    if (!isObject(value)) return value;
    const attribute = ([name, declared]: [string, Expr]): [string, Guess] => {
      const [optional, usual] = argumentsOf(declared, "optional");
      const own = Object.hasOwn(value, name) ? value[name] : null;
      return [name, this.typed(own === null && usual ? this.guess(usual) : own, optional ?? declared)];
    };
    return Object.fromEntries(
      type.name === "object"
        ? Object.entries(entriesOf(inner)).map(attribute)
        : Object.entries(value).map(([key, element]) => [key, this.typed(element, inner)]),
    );
  }

  private evaluate(expr: Expr): Guess {
    switch (expr.kind) {
      case "null":
      case "bool":
      case "number":
      case "string":
        return literalOf(expr);
      case "template":
        return this.applying(expr.parts, (...parts) => parts.flat().map(asText).join(""));
      case "tuple":
        return expr.items.map((item) => this.evaluate(item));
      case "object":
        return objectFrom(expr.entries.map(([key, value]) => [this.evaluate(key), this.evaluate(value)]));
      case "conditional": {
        const holds = this.evaluate(expr.condition);
        return holds === undefined ? undefined : this.evaluate(asBool(holds) ? expr.ifTrue : expr.ifFalse);
      }
      case "operation":
        return /^(&&|\|\|)$/.test(expr.operator)
          ? this.decided(expr.operands, expr.operator === "||")
          : this.applying(expr.operands, lookup(ESTIMATED_OPERATORS, expr.operator));
      case "call":
        return this.call(expr);
      case "for":
        return this.loop(expr);
      case "access":
        return this.accessed(this.evaluate(expr.source), expr.steps);
      case "reference":
        return this.reference(expr);
    }
  }

  private applying(operands: readonly Expr[], estimate: ((...args: Guess[]) => Guess) | undefined): Guess {
    const args = operands.map((operand) => this.evaluate(operand));
    return args.includes(undefined) ? undefined : estimate?.(...args);
  }

  /** For `&&` and `||`. */
  private decided(operands: readonly Expr[], decisive: boolean): Guess {
    const values = operands.map((operand) => this.guess(operand));
    return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive;
  }

  private call({ name, args, expands }: ExprOf<"call">): Guess {
    const firstThatWorks = ([first, ...rest]: readonly Expr[]): Guess =>
      first
        ? attempt(
            () => this.evaluate(first),
            () => firstThatWorks(rest),
          )
        : fail();
    if (name === "try") return firstThatWorks(args);
    if (name === "can")
      return attempt(
        () => (firstThatWorks(args) === undefined ? undefined : true),
        () => false,
      );
    const estimate = lookup(ESTIMATED_FUNCTIONS, name);
    return this.applying(
      args,
      expands
        ? (...all) => {
            const spread = [...all.slice(0, -1), ...asList(all.at(-1))];
            return spread.includes(undefined) ? undefined : estimate?.(...spread);
          }
        : estimate,
    );
  }

  private loop({ collection, symbols, key, result, filter, groups }: ExprOf<"for">): Guess {
    const all = this.evaluate(collection);
    if (all === undefined) return undefined;
    const scopes = elementsOf(all)
      .map((element) => this.inLoop(symbols, ...element))
      .filter((inner) => !filter || inner.evaluate(filter) !== false);
    if (!key) return scopes.map((inner) => inner.evaluate(result));
    const byKey = [...groupBy(scopes, (inner) => inner.evaluate(key))];
    const values = byKey.map(([, same]) => same.map((inner) => inner.evaluate(result)));
    return objectFrom(byKey.map(([name], at) => [name, groups ? values[at] : values[at]?.[0]]));
  }

  private reference(expr: ExprOf<"reference">): Guess {
    const { root, steps } = expr;
    if (Object.hasOwn(this.symbols, root)) return this.accessed(this.symbols[root], steps);
    const [, name, output] = referenceOf(expr).names;
    if (root === "var" || root === "local") return this.accessed(this.named(`${root}.${name}`), steps.slice(1));
    const child = root === "module" ? this.tree.children.find(({ call }) => labelIn(call) === name) : undefined;
    if (!child || repetitionOf(child.call))
      return this.hasInstance(expr) ? this.outside(expr, this.tree.module, this) : fail();
    const declared = child.tree.module.outputs.find((one) => labelIn(one) === output);
    if (!this.children.has(child.call)) this.children.set(child.call, this.past({ kind: "call", ...child })[0]);
    return this.accessed(this.children.get(child.call)?.guess(settingOf(declared, "value")), steps.slice(2));
  }

  /** Not where an input names an instance by a key that its block does not have. */
  private hasInstance(expr: ExprOf<"reference">): boolean {
    const step = expr.steps.find(({ kind }) => kind === "index");
    if (step?.kind !== "index" || step.key.kind !== "reference") return true;
    if (!/^each\.value|^var\./.test(referenceOf(step.key).names.join("."))) return true;
    const address = referentOf(referenceOf(expr).names);
    const all = this.guess(
      settingOf(this.tree.module.resources.find((one) => one.address === address)?.block, "for_each"),
    );
    const key = this.evaluate(step.key);
    return !isObject(all) || key === undefined || Object.hasOwn(all, asText(key));
  }

  private accessed(value: Guess, [step, ...rest]: readonly Access[]): Guess {
    if (!step || value === undefined) return value;
    if (step.kind === "splat")
      return (isList(value) ? value : value === null ? [] : [value]).map((one) => this.accessed(one, rest));
    return this.accessed(elementAt(value, step.kind === "index" ? this.evaluate(step.key) : step.name), rest);
  }
}

function objectFrom(entries: readonly (readonly [key: Guess, value: Guess])[]): Guess {
  return Object.fromEntries(entries.flatMap(([key, value]) => (key === undefined ? [] : [[asText(key), value]])));
}
