import { it } from "vitest";
import { everydayAnswers, expectAnswer } from "../known-answers.js";

it.each(everydayAnswers)("check gives the known answer for $name on $engine: $property", expectAnswer);
