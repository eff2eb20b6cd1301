"""Pseudo-code, slices and the like in a real Neovim. The keys are in neovim/pseudo.lua."""

from support import corpus
from support.editing import EditorTest


class Views(EditorTest):
    def setUp(self):
        super().setUp()
        (self.folder / "small.spvasm").write_text(corpus.case("small"))

    def test_pseudo_code_follows_edits_and_both_cursors(self):
        self.drive_neovim("pseudo.follows_edits_and_cursors")

    def test_a_slice_is_marked_until_the_next_edit(self):
        self.drive_neovim("pseudo.slices")

    def test_debug_instructions_hide_and_an_instruction_is_found_by_number(self):
        self.drive_neovim("pseudo.debug_instructions_and_numbers")
