"""Completion and actions in a real Neovim. What is typed and seen is in neovim/typing.lua."""

from support.editing import MODULE, EditorTest


class Typing(EditorTest):
    def test_enter_after_a_finished_word_ends_the_line(self):
        file = self.folder / "module.spvasm"
        blocks = "OpReturn\n%76 = OpLabel\nOpKill\n%exit = OpLabel\nOpKill"
        file.write_text(MODULE.replace("\r", "").replace("OpReturn", blocks))
        self.drive_neovim("typing.enter_ends_a_line")
        self.assertIn("\nOpBranch %7\nOpBranch %exit\n\nOpReturn", file.read_text())

    def test_an_action_on_the_whole_file_is_offered_only_if_it_changes_something(self):
        self.drive_neovim("typing.whole_file_actions")
