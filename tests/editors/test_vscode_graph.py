"""The graph in a real VS Code. The steps are in editors/vscode/test/graph.mjs."""

from support import corpus
from support.editing import MODULE, EditorTest


class Graph(EditorTest):
    def test_a_session(self):
        exits = "".join(f"OpBranchConditional %c %b{i} %60\n%b{i} = OpLabel\n" for i in range(300))
        (self.folder / "tangle.spvasm").write_text(MODULE.replace("OpReturn", exits + "OpReturn"))
        cases = "OpSwitch %70 %d 1 %a 2 %a 3 %d\n%a = OpLabel\nOpReturn\n%d = OpLabel\nOpReturn"
        text = MODULE.replace("OpReturn", cases).replace("%50", "%" + "long_name_" * 20)
        (self.folder / "switch.spvasm").write_text(text)
        branch = "%low = OpULessThan %bool %id %uint_2\nOpSelectionMerge %end None\n"
        branch += "OpBranchConditional %low %some %end\n%some = OpLabel\nOpBranch %end\n"
        text = corpus.tour().replace("OpReturn", f"{branch}%end = OpLabel\nOpReturn")
        (self.folder / "divergent.spvasm").write_text(text)
        self.drive_vscode("graph")
