"""Pseudo-code and slices in a real VS Code. The steps are in editors/vscode/test/pseudo.mjs."""

from support import corpus
from support.editing import EditorTest


class Views(EditorTest):
    def test_a_session(self):
        (self.folder / "small.spvasm").write_text(corpus.case("small"))
        (self.folder / "lighting.spvasm").write_text(dict(corpus.shaders())["lighting.frag"])
        self.drive_vscode("pseudo")
