"""Comparing binaries in a real VS Code. The steps are in editors/vscode/test/comparison.mjs."""

from support import tools
from support.editing import OLD_SHADER, EditorTest, binary


class Comparison(EditorTest):
    def test_a_session(self):
        def write(name, number):
            text = OLD_SHADER.replace("%float 1", f"%float {number}")
            (self.folder / name).write_bytes(binary(text, "spv1.0"))

        write("first.spv", 111)
        write("second.spv", 222)
        write("built.spv", 333)
        (self.folder / "text.spvasm").write_text(OLD_SHADER.replace("%float 1", "%float 555"))
        git = [tools.find("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        self.succeed(*git, "init")
        self.succeed(*git, "add", ".")
        self.succeed(*git, "commit", "--message=Start")
        write("built.spv", 444)
        self.drive_vscode("comparison")
