"""The ids in a test's CHECK lines."""

from support.feature import FeatureTest
from support.hosts import MODULE, quoted

CHECKS = """\
; RUN: spirv-as --target-env spv1.0 %s -o %t.spv
; RUN: spirv-opt %t.spv -o - | spirv-dis | FileCheck %s --check-prefixes=CHECK,SLOW
; CHECK: [[result:%\\w+]] = OpIAdd %int %three {{%\\w+}}
; CHECK-NEXT: [[same:%three]] %int_7
;; SLOW-NOT: %three
"""
# None of these names the id, as far as FileCheck is concerned.
OTHERS = """\
; CHECK: %three{{[0-9]+}} %threes
; CHECKED: %three
; Why %three is there.
%text = OpString "; CHECK: %three"
"""


class Checks(FeatureTest):
    text = CHECKS + OTHERS + MODULE + "; CHECK: %three\n"

    def ask(self, method, needle, **params):
        position = self.document.position_of(needle, 1)
        return self.document.request(f"textDocument/{method}", position=position, **params)

    def test_an_id_leads_to_its_definition(self):
        self.open()
        (found,) = self.ask("definition", "%three {{")
        self.assertEqual(found["range"]["start"], self.document.position_of("%three ="))
        self.assertEqual(len(self.ask("references", "%three =")), 6)
        for needle in ["%int_7", "%three is", '%three"', "%three{{"]:
            self.assertEqual(self.ask("definition", needle), [])

    def test_they_follow_a_rename_from_either_side(self):
        self.open()
        before, after = (part.replace("%three", "%x") for part in self.text.split(OTHERS))
        for needle in ["%three {{", "%three ="]:
            start = self.ask("prepareRename", needle)["range"]["start"]
            self.assertEqual(start, self.document.position_of(needle))
            renamed = self.document.edited(self.ask("rename", needle, newName="%x"))
            self.assertEqual(renamed, before + OTHERS + after)

    def test_they_follow_the_naming_of_numeric_ids(self):
        self.open("; CHECK: %7 =\n" + MODULE.replace("%three", "%7"), codeAction={})
        actions = self.ask("codeAction", "%7", range=self.document.range_of("%7 = Op"), context={})
        (edit,) = (action["edit"] for action in actions if action["title"] == "Name this id")
        self.assertTrue(self.document.edited(edit).startswith("; CHECK: %int_3 =\n"))

    def test_they_work_in_a_string_that_is_joined_to_the_module(self):
        self.open()
        text = f"auto checks = {quoted(CHECKS)};\nRun(checks +\n{quoted(MODULE)});"
        self.document = self.client.open(text, language="cpp")
        renamed = self.document.edited(self.ask("rename", "%three {{", newName="%x"))
        self.assertEqual(renamed, text.replace("%three", "%x"))

    def test_the_run_line_gives_the_target(self):
        self.open()
        target = self.document.request("spirv/target")
        self.assertEqual((target["name"], target["origin"]), ("spv1.0", "script"))
