import { afterEach, expect, it, vi } from "vitest";
import { Clock } from "../../campaign/scheduling/clock.js";

afterEach(() => vi.useRealTimers());

it("keeps the end of a run for triage", () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const clock = new Clock(600_000, undefined);
  const after = (seconds) => {
    vi.advanceTimersByTime(seconds * 1000 - performance.now());
    return { begins: !clock.fuzzingSignal.aborted, triageFirst: clock.isClosing, goesOn: !clock.signal.aborted };
  };
  expect(after(539)).toEqual({ begins: true, triageFirst: false, goesOn: true });
  expect(after(541)).toEqual({ begins: true, triageFirst: true, goesOn: true });
  expect(after(586)).toEqual({ begins: false, triageFirst: true, goesOn: true });
  expect(after(631).goesOn).toBe(false);
});
