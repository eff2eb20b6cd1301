"""A base for the tests of one LSP feature, which run in each position encoding."""

import unittest

from .lsp import Client


class FeatureTest(unittest.TestCase):
    encoding = "utf-16"
    text = ""

    def open(self, text=None, workspace=None, **text_document):
        """Starts a server for a client with these capabilities, and opens `self.document`."""
        general = {"positionEncodings": [self.encoding]}
        capabilities = {"general": general, "workspace": workspace, "textDocument": text_document}
        self.client = self.enterContext(Client(capabilities))
        self.assertEqual(self.client.encoding, self.encoding)
        self.document = self.client.open(self.text if text is None else text)
        return self.document
