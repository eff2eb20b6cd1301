"""Live runs: the lenses, the values in hints and hover, and running again."""

import json
import tempfile
import unittest
from pathlib import Path

from support import corpus, tools
from support.lsp import NO_VALIDATOR, Client, RpcError, label_of

SQUARES = corpus.case("squares")
COMMANDS = ["run", "stopRun", "chooseInvocation", "editInputs", "debug"]
CAPABILITIES = {
    "experimental": {"commands": {"commands": [f"spirv-analyzer.{name}" for name in COMMANDS]}},
    "workspace": {"inlayHint": {"refreshSupport": True}, "codeLens": {"refreshSupport": True}},
}
FAULTY = """#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint few[3]; };
void main() {
    few[gl_LocalInvocationIndex] = gl_LocalInvocationIndex * 10;
    debugPrintfEXT("I am %u", gl_LocalInvocationIndex);
}
"""


class LiveRuns(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(" 100%")))
        self.client = self.enterContext(Client(CAPABILITIES, NO_VALIDATOR))

    def open(self, text=SQUARES, name="a.spvasm", language="spvasm", **inputs):
        self.inputs = self.folder / f"{name}.inputs.json"
        if inputs:
            self.inputs.write_text(json.dumps(inputs))
        self.document = self.client.open(text, (self.folder / name).as_uri(), language)
        return self.document

    def ended(self):
        """What the server says of the run of the present text."""
        while (run := self.client.expect("spirv/runChanged"))["version"] != self.document.version:
            pass
        return run

    def lenses(self, needle="OpEntryPoint"):
        line = self.document.position_of(needle)["line"]
        return {
            lens["command"]["title"]: lens["command"]
            for lens in self.document.request("textDocument/codeLens")
            if "command" in lens and lens["range"]["start"]["line"] == line
        }

    def click_run(self, needle="OpEntryPoint"):
        self.client.request("spirv/run", *self.lenses(needle)["Run"]["arguments"])
        return self.ended()

    def shown(self, needle):
        """The run's hint on the line."""
        line = self.document.position_of(needle)["line"]
        labels = [
            label_of(hint)
            for hint in self.document.request("textDocument/inlayHint", range=self.document.range())
            if hint["position"]["line"] == line
        ]
        return labels[-1] if labels and labels[-1][0] in "▸⚠" else None

    def hover(self, needle):
        found = self.document.request(
            "textDocument/hover", position=self.document.position_of(needle, 1)
        )
        return found["contents"]["value"]

    def test_a_lens_runs_and_every_line_shows_its_value(self):
        self.open(count=4)
        self.assertEqual(list(self.lenses()), ["Run", "Debug"])
        self.assertIsNone(self.shown("%result ="))
        run = self.click_run("%main = ")
        self.assertEqual((run["state"], run["skipped"]), ("ended", []))
        self.client.expect("workspace/inlayHint/refresh")
        self.assertEqual(list(self.lenses()), [f"▸ {run['title']}", "Inputs", "Stop", "Debug"])
        for needle, label in {
            "%result =": "▸ 14",
            "%product =": "▸ 0, 1, 4, 9",
            "%count =": "▸ 4",
            "%total =": "▸ 14",
            "%one =": None,
        }.items():
            self.assertEqual(self.shown(needle), label)
        self.document.request("spirv/stopRun")
        self.assertEqual(self.ended()["state"], "off")
        self.assertIsNone(self.shown("%result ="))

    def test_hover_lists_the_iterations(self):
        self.open(count=200)
        self.click_run()
        text = self.hover("%product\nOpFunctionEnd")
        self.assertIn("▸ In invocation 0 it ran 200 times:\n\n  0: 0\n  1: 1\n  2: 4\n", text)
        self.assertIn(" 99: 9801\n  …\n199: 39601\n", text)
        self.assertIn("▸ In invocation 0: 200\n", self.hover("%n ="))
        self.assertNotIn("▸", self.hover("%one ="))

    def test_what_did_not_run_is_named(self):
        self.open()
        skipped = [self.document.text_at(span).split("\n") for span in self.click_run()["skipped"]]
        self.assertEqual(
            [(lines[0].split()[0], lines[-1]) for lines in skipped],
            [("%body", "OpBranch %header"), ("%square", "OpFunctionEnd")],
        )
        self.assertIn("it did not run", self.hover("%term ="))

    def test_an_edit_runs_it_again_and_no_old_value_is_shown(self):
        self.open(count=4)
        self.click_run()
        self.document.replace("OpIMul", "OpIAdd")
        self.assertIn(self.shown("%result ="), (None, "▸ 12"))
        self.ended()
        self.assertEqual(self.shown("%result ="), "▸ 12")
        self.document.replace("%x %x", "%x %")
        self.assertRegex(self.ended()["title"], "^Cannot run: line 50: ")
        self.assertIsNone(self.shown("%result ="))
        self.document.replace("%x %\n", "%x %one\n")
        self.ended()
        self.assertEqual(self.shown("%result ="), "▸ 10")

    def test_inputs_are_followed_in_comments_on_disk_and_unsaved(self):
        self.open(SQUARES + "; @assume count=2\n")
        self.click_run()
        self.assertEqual(self.shown("%result ="), "▸ 1")
        offered = self.document.request("spirv/runInputs")
        self.assertEqual(offered["path"], str(self.inputs))
        self.inputs.write_text(offered["template"].replace('"count": 2', '"count": 3'))
        while self.ended()["state"] != "ended" or self.shown("%result =") != "▸ 5":
            pass
        uri = self.inputs.as_uri()
        self.client.notify("spirv/didChangeInputs", {"uri": uri, "text": '{"count": 5}'})
        self.ended()
        self.assertEqual(self.shown("%result ="), "▸ 30")
        self.client.notify("spirv/didChangeInputs", {"uri": uri, "text": '{"count": '})
        self.assertRegex(self.ended()["title"], "^Cannot run: a.spvasm.inputs.json:1")
        self.client.notify("spirv/didChangeInputs", {"uri": uri})
        self.ended()
        self.assertEqual(self.shown("%result ="), "▸ 5")

    def test_an_endless_run_holds_up_nothing(self):
        endless = self.open(SQUARES.replace("%i %one", "%i %zero"), count=1, maxSteps=10**15)
        endless.request("spirv/run")
        self.assertIn("▸ Running…", self.lenses())
        self.assertIn("%n", self.hover("%n ="))
        endless.diagnostics()
        self.open(name="b.spvasm")
        self.assertEqual(self.click_run()["uri"], self.document.uri)
        self.document = endless
        endless.replace("%i %zero\n", "%i %one\n")
        self.assertEqual(self.ended()["state"], "ended")
        endless.close()
        self.assertEqual(self.ended()["state"], "off")

    def test_a_long_module_runs_again_under_a_stream_of_requests(self):
        filler = "".join(f"%f{i} = OpIAdd %int %n %n\n" for i in range(5000))
        self.open(SQUARES.replace("OpBranch %header", filler + "OpBranch %header", 1), count=4)
        self.click_run()
        self.document.replace("OpIMul", "OpIAdd")
        line = self.document.range_of("%result = OpLoad %int %sum")
        while not (hints := self.document.request("textDocument/inlayHint", range=line)):
            self.assertNotIn("Cannot run", str(self.client.inbox))
        self.assertEqual(label_of(hints[-1]), "▸ 12")

    def test_invocations_findings_and_prints(self):
        self.open(tools.disassemble(tools.compile_glsl(FAULTY)))
        title = self.click_run()["title"]
        self.assertRegex(self.shown("OpStore"), r"^▸ 0 ⚠ invocation 3: .*\[out-of-bounds\]$")
        (place,) = self.lenses()[f"▸ {title}"]["arguments"][2]
        self.assertIn("OpStore", self.document.text_at(place["range"]))
        (target,) = self.lenses()["Invocation 0 of 4"]["arguments"]
        self.client.request("spirv/run", {**target, "invocation": 2})
        self.ended()
        self.assertEqual(
            (self.shown("OpIMul"), self.shown("OpExtInst %void")), ("▸ 20", "▸ I am 2")
        )
        self.assertEqual(self.lenses()["Debug"]["arguments"][0]["invocation"], 2)
        with self.assertRaisesRegex(RpcError, "a number from 0"):
            self.document.request("spirv/run", invocation=-1)
        self.document.request("spirv/run", invocation=4)
        self.assertEqual(self.ended()["state"], "failed")
        self.document.request("spirv/run")
        self.assertEqual(self.ended()["state"], "ended")

    def test_each_entry_point_has_its_own_lens(self):
        text = SQUARES.replace("OpExecutionMode", 'OpEntryPoint Vertex %v "v"\nOpExecutionMode')
        self.open(
            text + "%v = OpFunction %void None %action\n%l = OpLabel\nOpReturn\nOpFunctionEnd"
        )
        self.assertIn("in 1 step,", self.click_run("%v = ")["title"])
        self.assertIn("Stop", self.lenses("OpEntryPoint Vertex"))
        self.assertEqual(self.click_run()["state"], "ended")
        self.assertEqual(self.shown("%result ="), "▸ 0")
        self.assertIn("Run", self.lenses("%v = "))

    def test_a_module_in_a_host_file(self):
        self.open(f"# Squares\n\n```spirv\n{SQUARES}```\n", "a.md", "markdown", count=4)
        self.click_run()
        self.document.replace("OpIMul", "OpIAdd")
        self.ended()
        self.assertEqual(self.shown("%result ="), "▸ 12")
        self.document.edit(0, len(self.document.text), "# Nothing\n")
        self.assertEqual(self.ended()["state"], "off")

    def test_the_lenses_need_the_commands_and_the_setting(self):
        for capabilities, settings in (({}, {}), (CAPABILITIES, {"lenses": {"run": False}})):
            with Client(capabilities, settings) as self.client:
                self.open()
                self.assertEqual(self.lenses(), {})
