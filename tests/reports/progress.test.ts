import { PassThrough } from "node:stream";
import { expect, it } from "vitest";
import type { Progress } from "../../model/findings/result.js";
import { liveProgress, plainProgress } from "../../reports/progress.js";

function at(seconds: number): Progress {
  return { engine: "tofu@1.11.5", seconds, checked: seconds * 10, rejected: 0, findings: 2, failing: 1 };
}

it("writes a plain line every ten seconds", () => {
  const stream = new PassThrough();
  const display = plainProgress(stream);
  for (let seconds = 0; seconds < 25; seconds++) display.update(at(seconds));
  expect(String(stream.read()).split("\n")).toEqual([
    "tofu@1.11.5  0s  0 checked, 0 rejected, 2 findings (1 new)",
    "tofu@1.11.5  10s  100 checked, 0 rejected, 2 findings (1 new)",
    "tofu@1.11.5  20s  200 checked, 0 rejected, 2 findings (1 new)",
    "",
  ]);
});

it("erases the live line before the report", () => {
  const stream = new PassThrough();
  const display = liveProgress(stream);
  display.update({ ...at(61), activity: "shrinking" });
  expect(String(stream.read())).toMatch(/1m 1s .* shrinking/);
  display.stop();
  expect(String(stream.read())).toContain("\u001b[2K");
});
