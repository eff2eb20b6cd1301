"""Binary modules in a real Neovim. What is typed and seen is in neovim/binary.lua."""

from support.editing import MODULE, EditorTest, binary


class Binary(EditorTest):
    def test_a_save_changes_only_what_was_edited(self):
        text = MODULE.replace("é", "\udce9")
        self.module.write_bytes(binary(text))
        self.drive_neovim("binary.save_binary")
        self.assertEqual(self.module.read_bytes(), binary(text.replace("%20 7", "%20 8")))

    def test_a_refused_save_leaves_the_file(self):
        self.drive_neovim("binary.refuse_to_save")
        self.assertEqual(self.module.read_bytes(), binary())

    def test_an_unreadable_module_is_not_overwritten(self):
        self.module.write_bytes(binary()[:30])
        self.drive_neovim("binary.broken_binary")
        self.assertEqual(self.module.read_bytes(), binary()[:30])

    def test_text_stays_text(self):
        self.module.write_bytes(MODULE.encode())
        self.drive_neovim("binary.text_named_spv")
        self.assertEqual(self.module.read_bytes(), MODULE.encode() + b"; more\n")
