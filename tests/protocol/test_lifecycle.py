"""The base protocol and the lifecycle, with well-behaved clients and with others."""

import json
import re
import socket
import subprocess
import tempfile
import unittest

from support.lsp import Client, RpcError, frame
from support.program import PATIENCE, PROGRAM

INITIALIZE = frame({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
SHUTDOWN = frame({"id": 2, "method": "shutdown"})
EXIT = frame({"method": "exit"})


def replies(output):
    return [json.loads(body) for body in re.split(rb"Content-Length: \d+\r\n\r\n", output)[1:]]


def serve(data, *options):
    command = [PROGRAM, *options]
    return subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE)


class Lifecycle(unittest.TestCase):
    def assert_error(self, code, client, method, params=None):
        with self.assertRaises(RpcError) as caught:
            client.request(method, params)
        self.assertEqual(caught.exception.code, code)

    def test_exit_status_tells_whether_it_was_shut_down(self):
        for data, status in [
            (INITIALIZE + SHUTDOWN + EXIT, 0),
            (INITIALIZE + SHUTDOWN, 0),
            (INITIALIZE + EXIT + SHUTDOWN, 1),
            (INITIALIZE + SHUTDOWN[:-3], 1),
            (EXIT, 1),
            (b"", 1),
        ]:
            with self.subTest(data):
                self.assertEqual(serve(data).returncode, status)

    def test_takes_the_options_that_editors_pass(self):
        done = serve(INITIALIZE + SHUTDOWN + EXIT, "--stdio", "--clientProcessId=1")
        self.assertEqual(replies(done.stdout)[0]["result"]["serverInfo"]["name"], "spirv-analyzer")

    def test_requests_out_of_turn(self):
        with Client(initialize=False) as client:
            early = client.open("%void = OpTypeVoid")
            self.assert_error(-32002, client, "shutdown")
            client.initialize()
            self.assert_error(-32600, client, "initialize", {"capabilities": {}})
            self.assert_error(-32602, client, "spirv/facts", {"textDocument": {"uri": early.uri}})
            self.assertIsNone(client.request("shutdown"))
            self.assert_error(-32600, client, "spirv/facts")
            client.notify("exit")
            self.assertEqual(client.process.wait(PATIENCE), 0)

    def test_unknown_methods(self):
        with Client() as client:
            client.notify("$/unheardOf", {})
            client.notify("textDocument/unheardOf")
            self.assert_error(-32601, client, "$/unheardOf")
            self.assertEqual(client.inbox, [])

    def test_parameters_of_the_wrong_shape(self):
        with Client() as client:
            named = {"textDocument": {"uri": client.open("%void = OpTypeVoid").uri}}
            for params in [None, [], 7, {"textDocument": 7}, named, {**named, "position": "here"}]:
                self.assert_error(-32602, client, "textDocument/hover", params)
                client.notify("textDocument/didOpen", params)
                client.notify("workspace/didChangeConfiguration", params)

    def test_ids_come_back_as_they_were_sent(self):
        with Client() as client:
            for identifier in ["text", 'é"\n', "", 0, -5, 2**62, 2**64 + 1, -(10**400)]:
                client.write(frame({"id": identifier, "method": "unheardOf"}))
                self.assertEqual(client.receive()["id"], identifier)

    def test_a_waiting_request_can_be_cancelled(self):
        with Client() as client:
            params = {"textDocument": {"uri": client.open("%void = OpTypeVoid").uri}}
            first, second = (client.new_request("spirv/facts", params) for _ in range(2))
            cancel = frame({"method": "$/cancelRequest", "params": {"id": first["id"]}})
            client.write(frame(first) + frame(second) + cancel)
            with self.assertRaises(RpcError) as caught:
                client.result(first["id"])
            self.assertEqual(caught.exception.code, -32800)
            self.assertIn("%void", client.result(second["id"])["ids"])
            client.write(cancel)

    def test_a_request_at_the_cursor_overtakes_whole_files_but_no_change(self):
        with Client() as client:
            named = {"textDocument": {"uri": client.open("%void = OpTypeVoid").uri}}
            at_cursor = {**named, "position": {"line": 0, "character": 1}}
            messages = [
                {"id": "whole", "method": "spirv/facts", "params": named},
                {"id": "cursor", "method": "textDocument/hover", "params": at_cursor},
                {"method": "textDocument/didClose", "params": named},
                {"id": "late", "method": "textDocument/hover", "params": at_cursor},
            ]
            client.write(b"".join(map(frame, messages)))
            answers = [client.take(lambda message: "id" in message) for _ in range(3)]
            outcomes = [(answer["id"], "result" in answer) for answer in answers]
            self.assertEqual(outcomes, [("cursor", True), ("whole", True), ("late", False)])


class Framing(unittest.TestCase):
    def codes(self, data):
        """The errors that come of `data`, which must not keep the server from shutting down."""
        done = serve(INITIALIZE + data + SHUTDOWN + EXIT)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [reply["error"]["code"] for reply in replies(done.stdout) if "error" in reply]

    def test_malformed_json(self):
        bodies = [b"", b"{", b'{"a":"', b'{"a":"\\', b'"\\q"', b'"\\u12"', b"{} x", b"[" * 9000]
        for body in [*bodies, b'{"text":"open', b'{"id":1e999}', b"\xff\xfe"]:
            with self.subTest(body[:20]):
                self.assertEqual(self.codes(frame(body)), [-32700])

    def test_json_that_is_no_message(self):
        for body in [b"[]", b"7", b"{}", b'{"id":3}', b'{"id":[],"method":"x"}', b'{"method":1}']:
            with self.subTest(body):
                self.assertEqual(self.codes(frame(body)), [-32600])

    def test_a_response_to_nothing_is_ignored(self):
        self.assertEqual(self.codes(frame({"id": 77, "result": None})), [])

    def test_headers_as_clients_write_them(self):
        body = b'{"id":9,"method":"unheardOf"}'
        for header in [
            b"content-length:%d\r\n\r\n",
            b"Content-Length: %d\n\n",
            b"\r\nContent-Length:  %d \r\n\r\n",
            b"Content-Length: %d\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n",
        ]:
            with self.subTest(header):
                self.assertEqual(self.codes(header % len(body) + body), [-32601])

    def test_finds_the_next_header_after_a_wrong_one(self):
        body = b'{"id":9,"method":"unheardOf","params":"%s"}' % (b"x" * 5000)
        for header in [b"Length: 9\r\n\r\n", b"Content-Length: -1\r\n\r\n", frame(b"ab")[:-2]]:
            with self.subTest(header):
                self.assertEqual(self.codes(header + body), [-32700])

    def test_a_message_may_arrive_byte_by_byte(self):
        with Client(initialize=False) as client:
            for byte in INITIALIZE:
                client.write(bytes([byte]))
            self.assertIn("capabilities", client.result(1))

    def test_more_requests_than_the_queue_holds(self):
        self.assertEqual(self.codes(frame({"id": 9, "method": "x"}) * 9000), [-32601] * 9000)


class Streams(unittest.TestCase):
    def test_files(self):
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as sink:
            source.write(INITIALIZE + frame(b" " * 200_000 + b"{}") + SHUTDOWN + EXIT)
            source.seek(0)
            subprocess.run([PROGRAM], stdin=source, stdout=sink, timeout=PATIENCE, check=True)
            sink.seek(0)
            self.assertEqual([reply["id"] for reply in replies(sink.read())], [1, None, 2])

    def test_one_socket_for_both_ways(self):
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as output:
            with theirs:
                ours.sendall(INITIALIZE + SHUTDOWN + EXIT)
                subprocess.run([PROGRAM], stdin=theirs, stdout=theirs, timeout=PATIENCE, check=True)
            self.assertEqual([reply["id"] for reply in replies(output.read())], [1, 2])
