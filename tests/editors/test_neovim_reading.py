"""Assembly in a real Neovim. What is typed and seen is in neovim/reading.lua."""

from support import corpus
from support.editing import EditorTest


class Assembly(EditorTest):
    def test_hints_follow_an_edit_and_hover_definition_and_lenses_work(self):
        self.drive_neovim("reading.read_and_edit")

    def test_an_error_has_a_quick_fix(self):
        self.drive_neovim("reading.fix_an_error")

    def test_settings_reach_the_server_and_checkhealth_shows_them(self):
        self.drive_neovim("reading.settings")

    def write_long_module(self):
        sums = "".join(f"%n{i + 1} = OpIAdd %uint %n{i} %uint_2\n" for i in range(3000))
        body = f"%n0 = OpCopyObject %uint %uint_0\n{sums}OpReturn"
        last = "%last = OpFunction %void None %fn\n%only = OpLabel\nOpReturn\nOpFunctionEnd\n"
        (self.folder / "long.spvasm").write_text(corpus.tour().replace("OpReturn", body) + last)

    def test_hints_tokens_and_lenses_follow_the_windows_in_a_long_buffer(self):
        self.write_long_module()
        self.drive_neovim("reading.long_buffer")

    def test_a_long_buffer_has_all_its_errors_and_underlines_those_in_view(self):
        self.write_long_module()
        self.drive_neovim("reading.underlines_follow_the_window")

    def test_the_copy_of_a_buffers_lines_follows_any_edit(self):
        self.drive_neovim("reading.lent_lines_are_the_buffers")

    def test_hints_that_change_without_an_edit_are_drawn(self):
        self.drive_neovim("reading.refreshed_hints_replace_the_old")

    def test_hints_in_a_row_stand_apart(self):
        self.drive_neovim("reading.hints_stand_apart")

    def test_a_missing_program_is_named(self):
        self.drive_neovim("reading.missing_program")
