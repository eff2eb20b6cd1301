"""A client of the Debug Adapter Protocol that drives `debug` over real pipes."""

import json

from . import lsp
from .program import PATIENCE, PROGRAM


class Refused(Exception):
    """A response without success."""


class Debugger(lsp.Client):
    """Starts and initializes an adapter. Leaving a `with` block checks that it exits cleanly."""

    def __init__(self, **arguments):
        super().__init__(initialize=False, command=[PROGRAM, "debug"])
        self.stop = None  # the body of the last "stopped" event; None after the end
        self.last_seq = 0
        self.capabilities = self.ask("initialize", adapterID="spirv", **arguments)

    def __exit__(self, failure, *more):
        try:
            if not failure:
                self.ask("disconnect")
                assert self.process.wait(PATIENCE) == 0
        finally:
            super().__exit__(True, *more)

    def receive(self):
        message = super().receive()
        self.last_seq += 1
        assert message["seq"] == self.last_seq, message
        return message

    def ask(self, command, /, **arguments):
        self._last_id += 1
        message = {"seq": self._last_id, "type": "request", "command": command}
        self.write(lsp.frame(json.dumps({**message, "arguments": arguments}).encode()))
        response = self.take(lambda message: message.get("request_seq") == self._last_id)
        assert response["command"] == command
        if not response["success"]:
            raise Refused(response["message"])
        return response["body"]

    def event(self, *names):
        return self.take(lambda message: message.get("event") in names)

    def launch(self, program, **arguments):
        self.ask("launch", program=str(program), **arguments)
        self.event("initialized")

    def set_breakpoints(self, source, *breakpoints):
        """`source` is a path or a Source. A breakpoint is a line, or a SourceBreakpoint."""
        source = source if isinstance(source, dict) else {"path": str(source)}
        given = [one if isinstance(one, dict) else {"line": one} for one in breakpoints]
        return self.ask("setBreakpoints", source=source, breakpoints=given)["breakpoints"]

    def wait(self):
        """The reason for the next stop, or "terminated"."""
        event = self.event("stopped", "terminated")
        self.stop = event["body"] if event["event"] == "stopped" else None
        return self.stop["reason"] if self.stop else "terminated"

    def start(self):
        self.ask("configurationDone")
        return self.wait()

    def move(self, command, **arguments):
        self.ask(command, **{"threadId": self.stop["threadId"], **arguments})
        return self.wait()

    def frames(self, thread=None):
        return self.ask("stackTrace", threadId=thread or self.stop["threadId"])["stackFrames"]

    def evaluate(self, expression, frame=0, thread=None):
        frame_id = self.frames(thread)[frame]["id"]
        return self.ask("evaluate", expression=expression, frameId=frame_id)["result"]

    def children(self, parent, **arguments):
        found = self.ask("variables", variablesReference=parent["variablesReference"], **arguments)
        return {child["name"]: child for child in found["variables"]}

    def scope(self, name, frame=0):
        scopes = self.ask("scopes", frameId=self.frames()[frame]["id"])["scopes"]
        return next(scope for scope in scopes if scope["name"] == name)

    def values(self, scope, frame=0):
        children = self.children(self.scope(scope, frame))
        return {name: child["value"] for name, child in children.items()}

    def output(self):
        """What has been printed since the last call."""
        texts = [one["body"]["output"] for one in self.inbox if one.get("event") == "output"]
        self.inbox = [one for one in self.inbox if one.get("event") != "output"]
        return "".join(texts)
