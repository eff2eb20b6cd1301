"""Facts through calls and assumed places, as an editor sees them while both are edited."""

from support import tools
from support.feature import FeatureTest
from support.lsp import label_of

SOURCE = """\
#version 450
layout(binding = 0) uniform Scene { int gain; int bias; } scene;
layout(binding = 1) buffer Data { int total; } data;
int scale(int x) { return x * scene.gain + 1; }
void main() { data.total = scale(20); }
"""


class Calls(FeatureTest):
    def hints(self):
        found = self.document.request("textDocument/inlayHint", range=self.document.range())
        return "\n".join(map(label_of, found))

    def at(self, method, needle, shift):
        position = self.document.position_of(needle, shift)
        return self.document.request(f"textDocument/{method}", position=position)

    def test_a_callee_and_an_assumption_reach_the_caller(self):
        self.open("; @assume scene.g\n" + tools.disassemble(tools.compile_glsl(SOURCE)))
        (item,) = self.at("completion", "scene.g", len("scene.g"))["items"]
        self.assertEqual(item["label"], "gain")
        self.document.replace("scene.g\n", "scene.gian=3\n")
        found = self.document.diagnostics(lambda found: any("gian" in d["message"] for d in found))
        (warning,) = [each for each in found if each["code"] == "bad-assumption"]
        self.assertEqual(self.document.text_at(warning["range"]), "scene.gian")
        self.assertIn("did you mean 'gain'?", warning["message"])
        self.assertNotIn("pinned", self.hints())

        self.document.replace("gian", "gain")
        self.assertIn("scale(20)\n= 61 (pinned)", self.hints())
        self.document.replace("OpIAdd", "OpISub")
        self.assertIn("scale(20)\n= 59 (pinned)", self.hints())
        hover = self.at("hover", "%x = OpFunctionParameter", 1)
        self.assertIn("passes %param = 20", str(hover["contents"]))
