"""Binary modules in a real VS Code. The steps are in editors/vscode/test/binary.mjs."""

from support.editing import MODULE, OLD_SHADER, EditorTest, binary


class Binary(EditorTest):
    def test_a_session(self):
        """Each step copies what it needs from `made`, which the reference assembler fills."""
        text = MODULE.replace("é", "é␍\udce9")
        made = self.home / "made"
        made.mkdir()
        for factor in (7, 8, 9):
            (made / f"times{factor}").write_bytes(binary(text.replace("%20 7", f"%20 {factor}")))
        (made / "old").write_bytes(binary(OLD_SHADER, "spv1.0"))
        (made / "plain").write_bytes(binary(MODULE.replace("\r", "")))
        (made / "plain.spvasm").write_text(MODULE.replace("\r", ""))
        self.drive_vscode("binary")
        for copy in self.folder.glob("copied.spv.spvasm"):
            self.assertEqual(binary(copy.read_bytes()), binary(text))
