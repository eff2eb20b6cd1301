"""Settings, by each of the ways that editors send them."""

import unittest

from support import corpus
from support.lsp import Client
from support.projects import DIVISION, WARNING, project

EXAMPLE = corpus.tour()
NO_FOLDS = {"hints": {"fold": False}}
REFRESHES = {"inlayHint": {"refreshSupport": True}, "codeLens": {"refreshSupport": True}}


def shows_folds(document):
    hints = document.request("textDocument/inlayHint", range=document.range_of("%size %size"))
    return "= 16" in str(hints)


def change(client, settings):
    client.notify("workspace/didChangeConfiguration", {"settings": settings})


def calls(client):
    """The requests that the server has made so far."""
    client.open("").request("spirv/facts")
    return [message["method"] for message in client.inbox if "id" in message]


class Settings(unittest.TestCase):
    def test_initialization_options_in_each_spelling(self):
        for options, shown in [
            (None, True),
            (NO_FOLDS, False),
            ({"spirv-analyzer": NO_FOLDS}, False),
            ({"hints.fold": False}, False),
            ({"hints": {"fold": None}, "unheardOf": 1}, True),
        ]:
            with self.subTest(options), Client(settings=options) as client:
                self.assertEqual(shows_folds(client.open(EXAMPLE)), shown)

    def test_pushed_settings_lie_over_the_initial_ones(self):
        with Client(settings={"targetEnv": "vulkan1.3"}) as client:
            document = client.open(EXAMPLE)
            change(client, {"spirv-analyzer": NO_FOLDS})
            self.assertFalse(shows_folds(document))
            change(client, {"spirv-analyzer": {}})
            self.assertTrue(shows_folds(document))
            target = document.request("spirv/target")
            self.assertEqual(target, {"name": "vulkan1.3", "version": "1.6", "origin": "option"})
            self.assertEqual(calls(client), [])

    def test_pulled_at_the_start_and_after_a_change(self):
        with Client({"workspace": {"configuration": True}}) as client:
            document = client.open(EXAMPLE)
            client.configuration = NO_FOLDS
            asked = client.expect("workspace/configuration")
            self.assertEqual(asked, {"items": [{"section": "spirv-analyzer"}]})
            self.assertFalse(shows_folds(document))
            client.configuration = None
            change(client, None)
            client.expect("workspace/configuration")
            self.assertTrue(shows_folds(document))

    def test_registers_for_changes_where_it_must(self):
        workspace = {"didChangeConfiguration": {"dynamicRegistration": True}}
        with Client({"workspace": workspace}) as client:
            [registration] = client.expect("client/registerCapability")["registrations"]
            self.assertEqual(registration["method"], "workspace/didChangeConfiguration")

    def test_refreshes_only_what_changed(self):
        for settings, expected in [
            (NO_FOLDS, ["workspace/inlayHint/refresh"]),
            ({"lenses": {"loops": False}}, ["workspace/codeLens/refresh"]),
            ({"hints": {"fold": True}}, []),
        ]:
            with Client({"workspace": REFRESHES}) as client:
                client.open(EXAMPLE)
                change(client, {"spirv-analyzer": settings})
                self.assertEqual(calls(client), expected)

    def test_a_bad_value_is_named_and_the_rest_apply(self):
        bad = {"targetEnv": "vulkan1.1junk", "validator": {"enable": 0, "timeoutSeconds": -1}}
        with Client(settings={**bad, **NO_FOLDS}) as client:
            message = client.expect("window/showMessage")["message"]
            for name in ["targetEnv", "validator.enable", "validator.timeoutSeconds"]:
                self.assertIn(name, message)
            self.assertFalse(shows_folds(client.open(EXAMPLE)))

    def test_the_validator_follows_the_target_and_its_flags(self):
        packed = EXAMPLE.replace("ArrayStride 16", "ArrayStride 12")
        with Client(settings={"targetEnv": "vulkan1.3"}) as client:
            document = client.open(packed)
            [found] = document.diagnostics(until=bool)
            self.assertEqual(found["source"], "spirv-val")
            client.inbox.clear()
            change(client, {"spirv-analyzer": {"validator": {"scalarBlockLayout": True}}})
            own, validated = document.diagnostics(), document.diagnostics()
            self.assertEqual((own, validated), ([], []))


def warnings(diagnostics):
    return [found["code"] for found in diagnostics if found["severity"] <= 2]


class ProjectFile(unittest.TestCase):
    def test_it_lies_under_the_editors_settings(self):
        for own, shown in [(None, False), ({"hints.fold": True}, True)]:
            with project(NO_FOLDS) as (_, module), Client(settings=own) as client:
                self.assertEqual(shows_folds(client.open(EXAMPLE, module.as_uri())), shown)
                self.assertTrue(shows_folds(client.open(EXAMPLE)))

    def test_a_change_of_it_is_followed(self):
        with project({}) as (root, module), Client() as client:
            document = client.open(WARNING, module.as_uri())
            self.assertEqual(warnings(document.diagnostics()), ["undefined-result"])
            (root / ".spirv-analyzer.json").write_text('{"ignore": ["undefined-result"]}')
            client.notify("workspace/didChangeWatchedFiles", {"changes": []})
            document.diagnostics(until=lambda found: not warnings(found))
            (root / ".spirv-analyzer.json").write_text("{")
            document.replace("%two = ", "%two =  ")
            self.assertEqual(warnings(document.diagnostics()), ["undefined-result"])
            self.assertIn("is not JSON", client.expect("window/showMessage")["message"])

    def test_a_quick_fix_ignores_a_warning(self):
        kinds = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
        with Client({"textDocument": {"codeAction": kinds}}) as client:
            document = client.open(WARNING)
            document.diagnostics(until=warnings)
            (fix,) = document.request(
                "textDocument/codeAction",
                range=document.range_of(DIVISION),
                context={"diagnostics": [], "only": ["quickfix"]},
            )
            self.assertEqual(fix["title"], "Ignore undefined-result here")
            text = document.edited(fix["edit"]["changes"][document.uri])
            self.assertIn(f"{DIVISION}  ; @ignore undefined-result\n", text)
            self.assertEqual(warnings(client.open(text).diagnostics()), [])
