"""The debugger, over the Debug Adapter Protocol."""

import json
import random
import tempfile
import unittest
from pathlib import Path

from support import corpus, lsp, program, tools
from support.dap import Debugger, Refused

SQUARES = corpus.case("squares")
SHADER = """#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 8) in;
struct Light { vec3 color; float power; };
layout(binding = 0) buffer Data { Light lights[2]; float results[]; } data;
shared float tile[8];
float scale(float x, inout int calls) {
    calls++;
    return x * 0.1;
}
float unused() {
    return 1.0;
}
void main() {
    uint me = gl_LocalInvocationIndex;
    int calls = 0;
    tile[me] = 0.0;
    for (int i = 0; i < 2; i++) {
        tile[me] += scale(data.lights[i].power, calls);
    }

    barrier();
    if (me % 2 == 1) {
        debugPrintfEXT("odd %u", me);
    }
    for (int i = 5; i < 7; i++)
        data.results[me] += tile[7 - me] + i;
}
"""
FAULTY = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint last; uint few[3]; };
void main() {
    uint me = gl_LocalInvocationIndex;
    few[me] = 1;
    last = me;
}
"""


def values_of(children):
    return {name: child["value"] for name, child in children.items()}


class DebugTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.debugger = self.enterContext(Debugger())

    def save(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def line_of(self, needle):
        return self.text[: self.text.index(needle)].count("\n") + 1

    def here(self, frame=0, thread=None):
        return self.text.splitlines()[self.debugger.frames(thread)[frame]["line"] - 1].strip()

    def walk(self, command, count, **arguments):
        """The lines after each of several steps."""
        lines = []
        for _ in range(count):
            self.assertEqual(self.debugger.move(command, **arguments), "step")
            lines.append(self.here())
        return lines

    def break_at(self, needle, **more):
        return self.debugger.set_breakpoints(self.path, {"line": self.line_of(needle), **more})[0]


class Assembly(DebugTest):
    def launch(self, text=SQUARES, **arguments):
        self.text, self.path = text, self.save("squares.spvasm", text)
        self.debugger.launch(self.path, **{"inputs": {"count": 4}, **arguments})

    def test_without_breakpoints_it_prints_the_outputs(self):
        self.launch()
        self.assertEqual(self.debugger.start(), "terminated")
        self.assertRegex(self.debugger.output(), r"^total = 14\nFinished in \d+ steps, with 0 find")
        self.assertEqual(self.debugger.event("exited")["body"], {"exitCode": 0})

    def test_steps_in_over_out_and_back(self):
        self.launch()
        placed = self.break_at("%body = ", condition="%i == 2")
        self.assertEqual((placed["verified"], placed["line"]), (True, self.line_of("%term = ")))
        self.assertEqual(self.debugger.start(), "breakpoint")
        self.assertEqual(self.debugger.stop["hitBreakpointIds"], [placed["id"]])
        self.assertEqual(self.debugger.values("Locals"), {"sum": "1"})
        self.assertEqual(self.debugger.values("Results"), {"%more": "true", "%i": "2", "%n": "4"})
        self.assertEqual(self.debugger.values("Globals"), {"count": "4", "total": "unset"})

        self.assertEqual(self.walk("stepIn", 1), ["%product = OpIMul %int %x %x"])
        self.assertEqual([frame["name"] for frame in self.debugger.frames()], ["square", "%main"])
        self.assertEqual(self.debugger.values("Locals"), {"%x": "2"})
        self.assertEqual(self.debugger.evaluate("sum", frame=1), "1")
        self.assertEqual(self.walk("stepBack", 1), ["%term = OpFunctionCall %int %square %i"])
        self.walk("stepIn", 1)
        self.assertEqual(self.walk("stepOut", 1), ["%old = OpLoad %int %sum"])
        self.assertEqual(self.walk("next", 3)[-1], "%next = OpIAdd %int %i %one")
        self.assertEqual(self.debugger.evaluate("sum"), "5")
        self.assertEqual(self.walk("stepBack", 4)[-1], "%term = OpFunctionCall %int %square %i")
        self.assertEqual(self.debugger.evaluate("sum"), "1")
        self.assertEqual(self.walk("next", 1), ["%old = OpLoad %int %sum"])

    def test_going_back_undoes_every_step(self):
        self.launch(stopOnEntry=True)
        self.assertEqual(self.debugger.start(), "entry")
        states = []
        while not states or states[-1][0] != "OpReturn":
            if states:
                self.debugger.move("next")
            states.append((self.here(), *map(self.debugger.values, ("Locals", "Results"))))
        self.assertGreater(len(states), 30)
        for state in reversed(states[:-1]):
            self.debugger.move("stepBack")
            self.assertEqual(
                (self.here(), *map(self.debugger.values, ("Locals", "Results"))), state
            )
        self.assertEqual(self.debugger.move("stepBack"), "entry")
        self.assertEqual(self.here(), states[0][0])

    def test_continuing_both_ways(self):
        self.launch()
        self.break_at("%product = ")
        self.debugger.start()
        seen = []
        for command in ["continue"] * 3 + ["reverseContinue"] * 3:
            self.assertEqual(self.debugger.move(command), "breakpoint")
            seen.append(self.debugger.evaluate("%x"))
        self.assertEqual(seen, list("123210"))
        self.assertEqual(self.debugger.move("reverseContinue"), "entry")
        self.assertEqual(self.debugger.set_breakpoints(self.path), [])
        self.assertEqual(self.debugger.move("continue"), "terminated")

    def test_a_watchpoint_stops_after_a_change_and_backwards_before_it(self):
        self.launch()
        self.break_at("%n = ")
        self.debugger.start()
        locals_ = self.debugger.scope("Locals")["variablesReference"]
        info = self.debugger.ask("dataBreakpointInfo", variablesReference=locals_, name="sum")
        given = [{"dataId": info["dataId"], "condition": "sum > 1"}]
        self.debugger.ask("setDataBreakpoints", breakpoints=given)
        for command, line, value in [
            ("continue", "%next", "5"),
            ("continue", "%next", "14"),
            ("reverseContinue", "OpStore", "5"),
            ("reverseContinue", "OpStore", "1"),
            ("continue", "%next", "5"),
        ]:
            self.assertEqual(self.debugger.move(command), "data breakpoint")
            self.assertEqual((self.here().split()[0], self.debugger.evaluate("sum")), (line, value))
        self.assertIsNone(self.debugger.ask("dataBreakpointInfo", name="1 < 2")["dataId"])

    def test_function_breakpoints_and_logpoints(self):
        self.launch()
        self.break_at("OpStore %sum", logMessage="{%i} gives {%new}, {sum < 1} {")
        given = [{"name": "square", "condition": "%x == 3"}, {"name": "cube"}]
        placed = self.debugger.ask("setFunctionBreakpoints", breakpoints=given)["breakpoints"]
        self.assertEqual([one["verified"] for one in placed], [True, False])
        self.assertEqual(self.debugger.start(), "function breakpoint")
        self.assertEqual(
            self.debugger.output(),
            "[0] 0 gives 0, true {\n[0] 1 gives 1, true {\n[0] 2 gives 5, false {\n",
        )

    def test_a_breakpoint_that_cannot_stop_says_why(self):
        self.launch()
        for needle, condition, reason in [
            ("%zero = ", "", "runs no code"),
            ("OpFunctionEnd", "", "runs no code"),
            ("%new = ", "%new == 1", "'%new' has no value before"),
            ("%new = ", "summ == 1", "did you mean 'sum'"),
            ("%new = ", "sum = 1", "expected a comparison"),
            ("%new = ", "(sum == 1", "expected ')'"),
            ("%new = ", "sum == 1x", "'1x' is no number"),
            ("%new = ", "!" * 501, "at most 500"),
        ]:
            placed = self.break_at(needle, condition=condition)
            self.assertFalse(placed["verified"])
            self.assertIn(reason, placed["message"])
        self.assertFalse(self.debugger.set_breakpoints(self.folder / "other", 28)[0]["verified"])
        self.assertEqual(self.debugger.start(), "terminated")

    def test_conditions_have_three_values(self):
        self.launch()
        self.break_at("%result = ")
        self.debugger.start()
        for expression, value in {
            "sum == 14 && !(count < 4)": "true",
            "sum != 14 || count >= 5": "false",
            "sum > -1 && sum <= 14.5 && sum == 0xe": "true",
            "%more == false": "true",
            "total == 0": "unknown",
            "!(total == 0)": "unknown",
            "total == 0 || sum": "true",
            "total == 0 && %more": "false",
            "$invocation": "0",
        }.items():
            self.assertEqual(self.debugger.evaluate(expression), value, expression)

    def test_hover_is_only_for_places(self):
        self.launch(stopOnEntry=True)
        self.debugger.start()
        found = self.debugger.ask("evaluate", expression="%count", context="hover")
        self.assertEqual(found["result"], "4")
        with self.assertRaises(Refused):
            self.debugger.ask("evaluate", expression="17", context="hover")

    def test_any_expression_gets_an_answer(self):
        self.launch(stopOnEntry=True)
        self.debugger.start()
        words = [
            "sum",
            "count",
            "%i",
            "%main",
            "%int",
            "[",
            "]",
            "(",
            ")",
            "!",
            "&&",
            "||",
            "==",
            "<",
            "-",
            "1",
            "1.5",
            ".",
            "x",
            "$invocation",
            "é",
            "\x00",
        ]
        chooser, answered = random.Random(1), 0
        for _ in range(1000 * program.SCALE):
            text = "".join(chooser.choices(words, k=chooser.randrange(6)))
            try:
                answered += bool(self.debugger.ask("evaluate", expression=text)["result"])
            except Refused as refusal:
                self.assertTrue(str(refusal))
        self.assertGreater(answered, 20)

    def test_an_endless_run_can_be_paused(self):
        endless = SQUARES.replace("OpIAdd %int %i %one", "OpIAdd %int %i %zero")
        self.launch(endless, inputs={"count": 1, "maxSteps": 10**15})
        self.debugger.ask("configurationDone")
        with self.assertRaisesRegex(Refused, "notStopped"):
            self.debugger.frames(1)
        self.debugger.ask("pause", threadId=1)
        self.assertEqual(self.debugger.wait(), "pause")
        self.assertEqual(self.debugger.evaluate("count"), "1")
        self.debugger.ask("terminate")
        self.assertEqual(self.debugger.wait(), "terminated")

    def test_the_limit_on_steps_is_a_finding(self):
        self.launch(inputs={"count": 1000, "maxSteps": 100})
        self.assertEqual(self.debugger.start(), "exception")
        self.assertIn("[step-limit]", self.debugger.stop["text"])
        self.assertEqual(self.debugger.move("stepBack"), "step")
        self.assertEqual(self.debugger.move("continue"), "exception")
        self.assertEqual(self.debugger.move("continue"), "terminated")

    def test_a_run_without_debugging_never_stops(self):
        self.launch(noDebug=True, stopOnEntry=True)
        self.break_at("%n = ")
        self.assertEqual(self.debugger.start(), "terminated")


class Launching(DebugTest):
    def test_inputs_come_from_beside_the_module(self):
        self.save("a.spvasm.inputs.json", '{"count": 3}')
        self.debugger.launch(self.save("a.spvasm", "\ufeff" + SQUARES.replace("\n", "\r\n")))
        self.debugger.start()
        self.assertIn("total = 5\n", self.debugger.output())

    def test_a_binary_is_shown_disassembled(self):
        self.debugger.launch(self.save("a.spv", tools.assemble(SQUARES)), stopOnEntry=True)
        self.debugger.start()
        source = self.debugger.frames()[0]["source"]
        self.text = self.debugger.ask("source", sourceReference=source["sourceReference"])[
            "content"
        ]
        self.assertIn("OpVariable", self.here())
        self.debugger.set_breakpoints(source, self.line_of("OpStore"), self.line_of("OpReturn"))
        self.assertEqual(self.debugger.move("continue"), "breakpoint")
        self.assertEqual(self.here(), "OpReturn")

    def test_an_editor_may_send_its_own_text(self):
        self.text, self.path = SQUARES, "untitled:One"
        self.debugger.launch("One", text=SQUARES, document=self.path)
        self.break_at("%result = ")
        self.assertEqual(self.debugger.start(), "breakpoint")
        self.assertEqual(self.debugger.frames()[0]["source"]["path"], self.path)

    def test_a_line_chooses_among_modules_and_entry_points(self):
        second = SQUARES.replace("OpExecutionMode", 'OpEntryPoint Vertex %v "v"\nOpExecutionMode')
        second += "%v = OpFunction %void None %action\n%l = OpLabel\nOpReturn ; v\nOpFunctionEnd\n"
        self.text = f"# Two\n\n```spirv\n{SQUARES}```\n\n```spirv\n{second}```\n"
        self.path = self.save("two.md", self.text)
        with self.assertRaisesRegex(Refused, "several modules"):
            self.debugger.launch(self.path)
        with self.assertRaisesRegex(Refused, "choose an entry point"):
            self.debugger.launch(self.path, line=self.line_of("%v = ") - 2)
        self.debugger.launch(self.path, line=self.line_of("%l = "))
        self.break_at("%l = ")
        self.assertEqual(self.debugger.start(), "breakpoint")
        self.assertEqual(self.here(), "OpReturn ; v")

    def test_lines_may_count_from_zero(self):
        with Debugger(linesStartAt1=False, columnsStartAt1=False) as debugger:
            path, line = self.save("a.spvasm", SQUARES), SQUARES.splitlines().index("OpReturn")
            debugger.launch(path)
            self.assertEqual(debugger.set_breakpoints(path, line)[0]["line"], line)
            debugger.start()
            self.assertEqual([debugger.frames()[0][key] for key in ("line", "column")], [line, 0])

    def test_what_cannot_run_is_refused_with_the_cause(self):
        good = self.save("good.spvasm", SQUARES)
        for path, arguments, reason in [
            ("", {}, "must name"),
            (self.folder / "missing.spv", {}, "cannot be read"),
            (self.save("bad.spvasm", SQUARES.replace("%x %x", "%x %y")), {}, ":50: cannot run"),
            (self.save("cut.spv", tools.assemble(SQUARES)[:-10]), {}, "cut.spv: "),
            (good, {"inputs": {"cuont": 1}}, "did you mean 'count'"),
            (good, {"inputs": str(self.save("in.json", "{"))}, "in.json:1"),
            (good, {"inputs": 3}, "JSON object"),
            (good, {"entry": "other"}, "no entry point is named"),
            (good, {"invocation": -1}, "a number from 0"),
        ]:
            with self.assertRaisesRegex(Refused, reason):
                self.debugger.launch(path, **arguments)
        self.debugger.launch(good)
        with self.assertRaisesRegex(Refused, "already"):
            self.debugger.launch(good)

    def test_bad_requests_leave_the_session_sound(self):
        commands = [
            "setBreakpoints",
            "setFunctionBreakpoints",
            "setExceptionBreakpoints",
            "source",
            "threads",
            "setDataBreakpoints",
            "dataBreakpointInfo",
            "stackTrace",
            "scopes",
            "variables",
            "evaluate",
            "pause",
            "next",
            "exceptionInfo",
            "attach",
        ]
        keys = [
            "source",
            "breakpoints",
            "filters",
            "threadId",
            "frameId",
            "variablesReference",
            "name",
        ]
        for body in (b"{", b"[]", b'{"type": "request"}'):
            self.debugger.write(lsp.frame(body))
            self.assertIn("dropped", self.debugger.event("output")["body"]["output"])
        with self.assertRaisesRegex(Refused, "nothing has been launched"):
            self.debugger.ask("continue", threadId=1)
        self.debugger.launch(self.save("a.spvasm", SQUARES), stopOnEntry=True)
        self.debugger.start()
        for value in (None, -1, 2**40, 999, "", [[]], [{"line": -5, "dataId": "9 99999 x"}], {}):
            for command in commands:
                try:
                    self.debugger.ask(command, **dict.fromkeys(keys, value))
                except Refused as refusal:
                    self.assertTrue(str(refusal))
        self.assertEqual(self.debugger.evaluate("count"), "0")

    def test_the_command_takes_no_file(self):
        self.assertEqual(program.run("debug", "a.spv").returncode, 2)


class Source(DebugTest):
    OPTION = "-g"

    def launch(self, text=SHADER, inputs=None, **arguments):
        self.text, self.path = text, self.save("shader.comp", text)
        self.module = self.save("shader.spv", tools.compile_glsl(text, self.OPTION))
        given = {"data.lights[0].power": 1, "data.lights[1].power": 20, "subgroupSize": 4}
        self.debugger.launch(self.module, inputs=given if inputs is None else inputs, **arguments)

    def stop_at(self, needle, **more):
        self.launch()
        self.assertTrue(self.break_at(needle, **more)["verified"])
        self.assertEqual(self.debugger.start(), "breakpoint")
        self.debugger.set_breakpoints(self.path)

    def test_steps_go_by_line(self):
        self.stop_at("int calls = 0")
        self.assertEqual(self.debugger.frames()[0]["source"]["path"], str(self.path))
        head, body = (
            "for (int i = 0; i < 2; i++) {",
            "tile[me] += scale(data.lights[i].power, calls);",
        )
        lines = ["tile[me] = 0.0;", head, body, head, body, head]
        self.assertEqual(self.walk("next", 7), [*lines, "barrier();"])
        self.assertEqual(self.walk("stepBack", 4), lines[:1:-1])
        while self.here() != "return x * 0.1;":
            self.walk("stepIn", 1)
        self.assertEqual(self.debugger.values("Locals"), {"x": "1.0", "calls": "1"})
        self.assertEqual(self.here(frame=1), body)
        self.assertEqual(self.walk("stepOut", 1) + self.walk("next", 1), [body, head])
        self.assertEqual(self.debugger.evaluate("tile[me] == 0.1"), "true")

    def test_a_loop_header_stops_once_an_iteration(self):
        self.launch()
        self.break_at("for (int i = 0", condition="me == 5")
        calls = []
        self.debugger.start()
        while self.debugger.stop:
            calls.append(self.debugger.evaluate("calls"))
            self.debugger.move("continue")
        self.assertEqual(calls, ["0", "1", "2"])

    def test_a_breakpoint_slides_only_within_code_that_runs(self):
        self.launch()
        blank = self.line_of("barrier") - 1
        placed = self.debugger.set_breakpoints(self.path, blank, self.line_of("return 1.0"), 99)
        self.assertEqual([one.get("line") for one in placed], [blank + 1, None, None])

    def test_invocations_are_threads(self):
        self.stop_at("debugPrintfEXT(", condition="$invocation > 1")
        self.assertEqual((self.debugger.stop["threadId"], self.debugger.evaluate("me")), (4, "3"))
        names = [thread["name"] for thread in self.debugger.ask("threads")["threads"]]
        self.assertEqual(names, [f"invocation {i}" for i in range(8)])
        self.assertEqual(self.debugger.evaluate("me", thread=7), "6")
        self.assertEqual(self.debugger.move("next", threadId=6), "step")
        self.assertEqual(self.debugger.stop["threadId"], 6)
        self.assertEqual(self.debugger.output().splitlines()[:2], ["[1] odd 1", "[3] odd 3"])
        self.assertEqual(
            [one["id"] for one in self.debugger.ask("threads")["threads"]], [5, 6, 7, 8]
        )

    def test_a_subgroup_stops_once_and_keeps_the_chosen_invocation(self):
        self.launch(invocation=2)
        self.break_at("int calls = 0")
        self.debugger.start()
        self.assertEqual(self.debugger.stop["threadId"], 3)
        self.assertEqual(self.debugger.frames(8)[0]["name"], "main")
        self.debugger.move("continue")
        self.assertEqual(self.debugger.stop["threadId"], 5)
        self.assertEqual(self.debugger.move("continue"), "terminated")

    def test_a_step_past_the_end_goes_on_with_another_invocation(self):
        self.stop_at("data.results[me] +=")
        self.assertEqual(self.debugger.move("stepOut"), "step")
        self.assertEqual(self.debugger.stop["threadId"], 5)

    def test_variables_open_into_their_parts(self):
        self.stop_at("data.results[me] +=", condition="i == 6 && me == 1")
        shown = self.debugger.values("Locals")
        self.assertEqual(sorted(v for name, v in shown.items() if name[:3] == "i ("), ["2", "6"])
        data = self.debugger.children(
            self.debugger.children(self.debugger.scope("Globals"))["data"]
        )
        self.assertEqual(data["results"]["indexedVariables"], 1024)
        page = self.debugger.children(data["results"], filter="indexed", start=3, count=2)
        self.assertEqual(values_of(page), {"[3]": "7.1", "[4]": "0.0"})
        light = self.debugger.children(self.debugger.children(data["lights"])["[1]"])
        self.assertEqual(values_of(light), {"color": "(0.0, 0.0, 0.0)", "power": "20.0"})
        self.assertEqual(light["color"]["type"], "vec3")
        path = self.debugger.children(light["color"])["y"]["evaluateName"]
        self.assertEqual((path, self.debugger.evaluate(path)), ("data.lights[1].color.y", "0.0"))
        self.assertEqual(self.debugger.evaluate("data.lights[me].power"), "20.0")
        with self.assertRaisesRegex(Refused, "no value here"):
            self.debugger.evaluate("data.lights[i]")

    def test_a_changed_file_gives_way_to_the_embedded_text(self):
        module = self.save("shader.spv", tools.compile_glsl(SHADER, self.OPTION))
        self.save("shader.comp", "// Changed.\n" + SHADER)
        self.debugger.launch(module, stopOnEntry=True)
        self.debugger.start()
        source = self.debugger.frames()[0]["source"]
        self.assertNotIn("path", source)
        content = self.debugger.ask("source", source=source)["content"]
        self.assertEqual(content.rstrip(), SHADER.rstrip())

    def test_the_assembly_can_be_stepped_too(self):
        self.stop_at("tile[me] = 0.0")
        self.debugger.move("next", granularity="instruction")
        self.assertEqual(self.debugger.frames()[0]["source"]["name"], "shader.spv.spvasm")
        for command, name in ((":source", "shader.comp"), (":assembly", "shader.spv.spvasm")):
            self.debugger.evaluate(command)
            self.debugger.wait()
            self.assertEqual(self.debugger.frames()[0]["source"]["name"], name)

    def test_it_stops_before_each_finding_both_ways(self):
        self.launch(FAULTY, inputs={})
        self.assertEqual(self.debugger.start(), "exception")
        self.assertEqual((self.here(), self.debugger.evaluate("me")), ("few[me] = 1;", "3"))
        self.assertEqual(self.debugger.evaluate("few"), "(0, 0, 0)")
        self.assertEqual(self.debugger.move("continue"), "exception")
        info = self.debugger.ask("exceptionInfo", threadId=self.debugger.stop["threadId"])
        self.assertEqual((self.here(), info["exceptionId"]), ("last = me;", "data-race"))
        self.assertEqual(self.debugger.move("reverseContinue"), "exception")
        self.assertIn("[out-of-bounds]", self.debugger.stop["text"])
        self.debugger.output()
        self.debugger.ask("setExceptionBreakpoints", filters=[])
        self.assertEqual(self.debugger.move("continue"), "terminated")
        self.assertIn("[data-race]", self.debugger.output())
        self.assertEqual(self.debugger.event("exited")["body"], {"exitCode": 1})

    def test_a_barrier_that_only_some_reach_is_shown_where_they_wait(self):
        text = FAULTY.replace("few[me] = 1;\n    last = me;", "if (me < 2)\n        barrier();")
        self.launch(text, inputs={"subgroupSize": 2})
        self.assertEqual(self.debugger.start(), "exception")
        self.assertEqual(self.here(), "barrier();")
        self.assertEqual(self.debugger.move("continue"), "terminated")
        self.assertEqual(self.debugger.output().count("[divergent-barrier]"), 1)

    def test_the_outputs_are_those_of_the_run_command(self):
        inputs = {"data.lights[1].power": 3, "groups": [1, 1, 1]}
        self.launch(inputs=inputs)
        self.debugger.start()
        given = self.save("in.json", json.dumps(inputs))
        self.assertEqual(
            self.debugger.output(), program.output("run", self.module, "--inputs", given)
        )


class DebugInfo(Source):
    OPTION = "-gVS"

    def test_names_follow_values_in_optimized_code(self):
        self.text = """#version 450
layout(binding = 0) buffer Data { int first, second; };
void main() {
    int x = first + 1;
    second = x;
    x = x * 3;
    first = x;
}"""
        self.path = self.save("shader.comp", self.text)
        binary = tools.optimize(
            tools.compile_glsl(self.text, self.OPTION),
            "--ssa-rewrite",
            "--eliminate-dead-code-aggressive",
        )
        self.debugger.launch(self.save("shader.spv", binary), inputs={"first": 1})
        self.debugger.set_breakpoints(self.path, 5, 7)
        self.debugger.start()
        self.assertEqual(self.debugger.values("Locals"), {"x": "2"})
        self.debugger.move("continue")
        self.assertEqual(self.debugger.evaluate("x"), "6")
