"""The run lens and the debugger's registration in a real Neovim. See neovim/running.lua."""

from support import corpus
from support.editing import EditorTest


class Running(EditorTest):
    def setUp(self):
        super().setUp()
        (self.folder / "squares.spvasm").write_text(corpus.case("squares"))

    def test_the_lens_runs_and_follows_the_code_and_unsaved_inputs(self):
        self.drive_neovim("running.lens")
        self.assertFalse((self.folder / "squares.spvasm.inputs.json").exists())

    def test_the_debugger_is_registered_and_gets_the_buffer(self):
        self.drive_neovim("running.registration")
