import { it } from "vitest";
import { expectAnswer, otherAnswers } from "../../known-answers.js";

it.each(otherAnswers)("check gives the known answer for $name on $engine: $property", expectAnswer);
