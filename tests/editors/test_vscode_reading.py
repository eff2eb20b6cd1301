"""Assembly in a real VS Code. The steps are in editors/vscode/test/reading.mjs."""

import json

from support import corpus
from support.editing import EditorTest


class Assembly(EditorTest):
    def test_a_session(self):
        # The folder is not trusted, so the session works only if this is ignored.
        (self.folder / ".vscode").mkdir()
        chosen = {"spirv-analyzer.server.path": "/nonexistent/untrusted"}
        (self.folder / ".vscode" / "settings.json").write_text(json.dumps(chosen))
        (self.folder / "long.spvasm").write_text(";\n" * 20_000 + corpus.tour())
        self.drive_vscode("reading")
