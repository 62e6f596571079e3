import { ABSENT } from "../../model/findings/violation.js";
import type { MessageCode } from "../../model/trace/message.js";
import type { Clause, Concern } from "../property.js";

/** A part of a rule that concerns only the findings that meet all the conditions. */
export function clause(text: string, ...conditions: readonly Concern[]): Clause {
  return { text, concerns: (finding) => conditions.every((holds) => holds(finding)) };
}

export function hasCode(...codes: readonly string[]): Concern {
  return ({ violation }) => codes.includes(violation?.code ?? "");
}

export function engineSays(code: MessageCode): Concern {
  return ({ violation }) => violation?.facts?.message?.includes(code) === true;
}

export function hclHas(pattern: RegExp): Concern {
  return ({ hcl = [] }) => pattern.test(hcl.flat().join("\n"));
}

export function not(condition: Concern): Concern {
  return (finding) => !condition(finding);
}

/** An attribute or a key is there on only one side. */
export const comesOrGoes: Concern = ({ violation }) => violation?.expected === ABSENT || violation?.observed === ABSENT;
