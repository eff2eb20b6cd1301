"""Assembly inside other files, in a real Neovim. The scenarios are in neovim/embedded.lua."""

from support import hosts
from support.editing import EditorTest


class Embedded(EditorTest):
    def setUp(self):
        super().setUp()
        (self.folder / "fold_test.cpp").write_text(hosts.cpp())
        (self.folder / "script.amber").write_text(hosts.amber())
        (self.folder / "notes.md").write_text("Nothing yet\n")

    def test_a_cpp_file_has_the_features_but_for_formatting(self):
        self.drive_neovim("embedded.cpp")

    def test_the_server_joins_a_buffer_only_once_there_is_assembly(self):
        self.drive_neovim("embedded.only_once_there_is_assembly")

    def test_a_setting_turns_it_off(self):
        self.drive_neovim("embedded.turned_off")
