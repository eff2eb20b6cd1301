"""Assembly inside other files, in a real VS Code. The steps are in vscode/test/embedded.mjs."""

from support import hosts
from support.editing import EditorTest


class Embedded(EditorTest):
    def test_a_session(self):
        (self.folder / "fold_test.cpp").write_text(hosts.cpp())
        (self.folder / "script.amber").write_text(hosts.amber())
        (self.folder / "notes.md").write_text("Nothing yet\n")
        self.drive_vscode("embedded")
