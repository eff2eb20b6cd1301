"""The plugin in a real Neovim. What is typed and seen is in neovim.lua."""

from support import corpus
from support.editing import MODULE, EditorTest, binary


class Assembly(EditorTest):
    def test_hints_follow_an_edit_and_hover_definition_and_lenses_work(self):
        self.drive_neovim("read_and_edit")

    def test_an_error_has_a_quick_fix(self):
        self.drive_neovim("fix_an_error")

    def test_settings_reach_the_server_and_checkhealth_shows_them(self):
        self.drive_neovim("settings")

    def test_hints_follow_the_view_in_a_long_buffer(self):
        sums = "".join(f"%n{i + 1} = OpIAdd %uint %n{i} %uint_2\n" for i in range(3000))
        body = f"%n0 = OpCopyObject %uint %uint_0\n{sums}OpReturn"
        (self.folder / "long.spvasm").write_text(corpus.tour().replace("OpReturn", body))
        self.drive_neovim("long_buffer")

    def test_a_missing_program_is_named(self):
        self.drive_neovim("missing_program")


class Binary(EditorTest):
    def test_a_save_changes_only_what_was_edited(self):
        text = MODULE.replace("é", "\udce9")
        self.module.write_bytes(binary(text))
        self.drive_neovim("save_binary")
        self.assertEqual(self.module.read_bytes(), binary(text.replace("%20 7", "%20 8")))

    def test_a_refused_save_leaves_the_file(self):
        self.drive_neovim("refuse_to_save")
        self.assertEqual(self.module.read_bytes(), binary())

    def test_an_unreadable_module_is_not_overwritten(self):
        self.module.write_bytes(binary()[:30])
        self.drive_neovim("broken_binary")
        self.assertEqual(self.module.read_bytes(), binary()[:30])

    def test_text_stays_text(self):
        self.module.write_bytes(MODULE.encode())
        self.drive_neovim("text_named_spv")
        self.assertEqual(self.module.read_bytes(), MODULE.encode() + b"; more\n")
