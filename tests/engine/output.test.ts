import { describe, expect, it } from "vitest";
import { crashIn } from "../../engine/parse/messages.js";
import { passagesOf, progressIn } from "../../engine/parse/output.js";

const PACKAGE = "github.com/opentofu/opentofu/internal/somewhere";

describe("a panic", () => {
  it.each([
    ["plain(0xc0001, {0x1, 0x2})", "plain"],
    ["(*Pointer).method(0xc0001)", "method"],
    ["Value.method(...)", "method"],
    ["(*Pointer).method.func1.2({0x1})", "method"],
    ["generic[...]({0x1})", "generic"],
  ])("in %s is known by the name of the function", (frame, name) => {
    const stack = [`${PACKAGE}.PanicHandler()`, "panic({0x1})", "example.com/library.Get(0x1)", `${PACKAGE}.${frame}`];
    const stderr = `!!! OPENTOFU CRASH !!!\n\nout of range\ngoroutine 1 [running]:\n${stack.join("\n\tfile.go:1\n")}\n`;
    expect(crashIn(stderr, "plan")).toMatchObject({ fatal: { code: "panics", about: name }, detail: "out of range" });
  });
});

describe("what the engine prints", () => {
  it("goes to the case that it names, without quoted source lines", () => {
    const passages = passagesOf('  # a_pf1_b.c will be\n  x = 1\nError: Bad\n  on pf12_main.tf\n  3: x = "hidden"\n');
    expect(passages).toEqual([
      { prefix: "pf1_", text: "  # a_pf1_b.c will be\n  x = 1\n", isError: false },
      { prefix: "pf12_", text: "Error: Bad\n  on pf12_main.tf\n", isError: true },
      { prefix: undefined, text: "", isError: false },
    ]);
  });

  it("tells the completed operations, of deposed objects and odd keys too", () => {
    const printed =
      'a_b.c["x: y"]: Creation complete after 0s\na_b.c (deposed object 0a): Destruction complete after 1s\n';
    expect(progressIn(printed).operations).toEqual([
      { printedAddress: 'a_b.c["x: y"]', action: "create" },
      { printedAddress: "a_b.c", action: "delete" },
    ]);
  });
});
