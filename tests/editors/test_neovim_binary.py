"""Binary modules in a real Neovim. What is typed and seen is in neovim/binary.lua."""

import zipfile

from support import tools
from support.editing import MODULE, OLD_SHADER, EditorTest, binary

# Not UTF-8, so that a reader which takes the module for text spoils it.
TEXT = MODULE.replace("é", "\udce9")


def times(factor):
    return binary(TEXT.replace("%20 7", f"%20 {factor}"))


class Binary(EditorTest):
    def setUp(self):
        super().setUp()
        self.module.write_bytes(times(7))
        (self.folder / "times9").write_bytes(times(9))

    def check_files(self, expected):
        self.assertEqual({name: (self.folder / name).read_bytes() for name in expected}, expected)

    def test_a_save_changes_only_what_was_edited(self):
        self.drive_neovim("binary.save_binary")
        self.check_files({"module.spv": times(8)})

    def test_a_refused_save_gives_its_reason_and_leaves_the_file(self):
        self.drive_neovim("binary.refuse_to_save")
        self.check_files({"module.spv": times(7)})

    def test_a_save_warns_of_a_file_that_was_recompiled_to_the_same_size(self):
        self.drive_neovim("binary.recompiled")
        self.check_files({"untouched": times(9), "module.spv": times(8)})

    def test_saveas_writes_what_the_name_says_and_touches_no_other_file(self):
        (self.folder / "other.spv").write_bytes(times(9))
        self.drive_neovim("binary.save_as")
        self.check_files(
            {
                "module.spv": times(7),
                "other.spv": times(9),
                "fresh.spv": times(7),
                "next.spv": times(8),
            }
        )
        self.assertIn(b"; a comment to keep", (self.folder / "other.spv.spvasm").read_bytes())
        self.succeed(tools.find("spirv-val"), "tour.spv")

    def test_a_save_follows_a_rename(self):
        self.drive_neovim("binary.rename")
        self.check_files({"renamed.spv": times(9)})
        self.assertFalse(self.module.exists())

    def test_an_unreadable_module_is_not_overwritten_and_shows_once_it_is_rebuilt(self):
        self.module.write_bytes(times(7)[:30])
        self.drive_neovim("binary.broken_binary")
        self.check_files({"untouched": times(7)[:30]})

    def test_a_closed_buffer_leaves_no_diagnostics(self):
        self.drive_neovim("binary.close_invalid")

    def test_without_its_version_comment_a_binary_keeps_its_version(self):
        self.drive_neovim("binary.delete_version")
        self.check_files({"copy.spv": times(7), "module.spv": times(8)})

    def test_under_a_newer_vulkan_a_binary_is_checked_and_saved_as_its_own_version(self):
        self.module.write_bytes(binary(OLD_SHADER, "spv1.0"))
        self.drive_neovim("binary.newer_target")
        self.check_files(
            {"module.spv": binary(OLD_SHADER, "spv1.0"), "raised.spv": binary(OLD_SHADER, "spv1.4")}
        )

    def test_a_module_in_a_zip_can_be_read_and_copied(self):
        tools.find("unzip")
        with zipfile.ZipFile(self.folder / "modules.zip", "w") as archive:
            archive.write(self.module, "module.spv")
        self.module.unlink()
        packed = (self.folder / "modules.zip").read_bytes()
        self.drive_neovim("binary.in_a_zip")
        self.check_files({"modules.zip": packed, "copy.spv": times(7)})

    def test_text_stays_text_with_its_line_ends(self):
        plain = MODULE.replace("\r", "")
        for end in ("\n", "\r\n"):
            self.module.write_bytes(plain.replace("\n", end).encode())
            self.drive_neovim("binary.text_named_spv")
            self.check_files({"module.spv": f"{plain}; more\n".replace("\n", end).encode()})
