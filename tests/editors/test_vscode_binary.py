"""Binary modules in a real VS Code. The steps are in editors/vscode/test/binary.mjs."""

from support.editing import MODULE, EditorTest, binary


class Binary(EditorTest):
    def test_a_session(self):
        text = MODULE.replace("é", "é␍\udce9")
        self.module.write_bytes(binary(text))
        (self.folder / "broken.spv").write_bytes(binary()[:30])
        self.drive_vscode("binary")
        saved = (self.folder / "saved.spv").read_bytes()
        self.assertEqual(saved, binary(text.replace("%20 7", "%20 8")))
        self.assertEqual(binary((self.folder / "copy.spvasm").read_bytes()), binary(text))
