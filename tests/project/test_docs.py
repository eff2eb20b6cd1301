"""The links between the pages of the manual."""

import re
import unittest

from support.program import ROOT


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_to_one_of_its_headings(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            text = page.read_text(encoding="utf-8")
            for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text):
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))
