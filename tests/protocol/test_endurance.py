"""Long sessions, limits, and clients and children that go away."""

import os
import resource
import signal
import subprocess
import sys
import time
import unittest

from support import corpus, processes, program
from support.lsp import NO_VALIDATOR, Client, RpcError, frame

EXAMPLE = corpus.tour()
MEBIBYTE = 1 << 20


def wait_for(condition):
    deadline = time.monotonic() + program.PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


class Memory(unittest.TestCase):
    def assert_flat(self, client, run_round):
        """Under sanitizers, what counts is the leak check at exit."""
        sizes = []
        for number in range(1 if program.SANITIZED else 10):
            run_round(number)
            client.inbox.clear()
            sizes.append(processes.megabytes(client.process.pid))
        self.assertLess(sizes[-1] - max(sizes[:2]), 1.0, sizes)

    def test_a_hundred_thousand_edits(self):
        with Client(settings=NO_VALIDATOR) as client:
            document = client.open(EXAMPLE.replace("%id = ", "%n000000 = OpUndef %uint\n%id = "))
            document.replace("%uint 4", "%uint 0004")
            places = [document.range_of("%n000000"), document.range_of("0004")]
            view = document.range()

            def edit(count):
                text = f"{count % 7:04}" if count % 2 else f"%n{count:06}"
                changes = [{"range": places[count % 2], "text": text}]
                params = {"textDocument": {"uri": document.uri}, "contentChanges": changes}
                return frame({"method": "textDocument/didChange", "params": params})

            def run_round(number):
                for start in range(number * 10_000, (number + 1) * 10_000, 50):
                    client.write(b"".join(map(edit, range(start, start + 50))))
                    self.assertTrue(document.request("textDocument/inlayHint", range=view))

            self.assert_flat(client, run_round)

    def test_a_thousand_opens_and_closes(self):
        with Client(settings=NO_VALIDATOR) as client:

            def run_round(_):
                for _ in range(100):
                    document = client.open(EXAMPLE)
                    self.assertTrue(document.request("textDocument/semanticTokens/full"))
                    self.assertTrue(document.request("spirv/facts"))
                    document.close()

            self.assert_flat(client, run_round)


def cap_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if not program.SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (200 * MEBIBYTE, 200 * MEBIBYTE))


class Limits(unittest.TestCase):
    def test_a_message_over_the_limit_is_refused_at_its_header_and_skipped(self):
        with Client(preexec_fn=cap_resources) as client:
            client.write(b"Content-Length: %d\r\n\r\n" % (513 * MEBIBYTE))
            self.assertIn("512 MiB", client.expect("window/showMessage")["message"])
            for _ in range(513):
                client.write(bytes(MEBIBYTE))
            self.assertIn("%main", client.open(EXAMPLE).request("spirv/facts")["ids"])

    def test_a_length_too_large_for_any_integer(self):
        with Client(preexec_fn=cap_resources) as client:
            client.write(b"Content-Length: %d\r\n\r\n" % (2**64 + 2))
            self.assertIn("512 MiB", client.expect("window/showMessage")["message"])
            client.process.stdin.close()
            self.assertEqual(client.process.wait(program.PATIENCE), 1)

    def test_a_huge_tree_is_refused_before_it_is_built(self):
        with Client(preexec_fn=cap_resources) as client:
            client.write(frame(b"[" + b"[]," * (6 * MEBIBYTE) + b"0]"))
            with self.assertRaisesRegex(RpcError, "16 MiB"):
                client.result(None)


class Departures(unittest.TestCase):
    def validating(self, client):
        """Returns the document and the process of its validator."""
        document = client.open(corpus.slow_to_validate())
        self.assertEqual(document.diagnostics(), [])
        return document, wait_for(lambda: processes.children(client.process.pid))[0]

    def assert_all_gone(self, client, child, status=1):
        self.assertEqual(client.process.wait(program.PATIENCE), status)
        wait_for(lambda: not processes.is_running(child))

    def test_the_client_closes_its_end(self):
        with Client() as client:
            _, child = self.validating(client)
            client.process.stdin.close()
            self.assert_all_gone(client, child)

    def test_the_client_closes_the_end_that_it_reads(self):
        with Client() as client:
            _, child = self.validating(client)
            client.process.stdout.close()
            client.write(frame(client.new_request("unheardOf")))
            self.assert_all_gone(client, child)

    def test_the_client_stops_reading_and_leaves(self):
        with Client() as client:
            document, child = self.validating(client)
            params = {"textDocument": {"uri": document.uri}}
            client.write(frame(client.new_request("spirv/facts", params)) * 3)
            client.process.stdin.close()
            self.assert_all_gone(client, child)

    def test_the_client_dies_while_another_process_holds_its_pipes(self):
        command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
        with Client(initialize=False) as client:
            with subprocess.Popen(command, stdin=subprocess.PIPE) as editor:
                client.initialize(processId=editor.pid)
                _, child = self.validating(client)
            self.assert_all_gone(client, child)

    def test_the_server_is_killed(self):
        with Client() as client:
            _, child = self.validating(client)
            client.process.kill()
            self.assert_all_gone(client, child, -signal.SIGKILL)

    def test_an_edit_ends_the_validator(self):
        with Client() as client:
            document, child = self.validating(client)
            document.replace("%size %size", "%size %sise")
            self.assertEqual([each["code"] for each in document.diagnostics()], ["undefined-id"])
            wait_for(lambda: child not in processes.children(client.process.pid))

    def test_a_killed_validator_is_survived_and_reported(self):
        with Client() as client:
            document, child = self.validating(client)
            os.kill(child, signal.SIGKILL)
            self.assertIn("did not finish", document.diagnostics()[0]["message"])
            self.assertIn("%main", document.request("spirv/facts")["ids"])
