"""`check` on one text or binary."""

import json

from . import program


def check(data, *options):
    """The exit status and the diagnostics."""
    done = program.run("check", "-", "--format", "json", *options, stdin=data)
    return done.returncode, json.loads(done.stdout)


def marked(text, diagnostic):
    """The diagnostic's line, with its words in brackets."""
    line = text.split("\n")[diagnostic["line"] - 1]
    start, end = diagnostic["column"] - 1, diagnostic["endColumn"] - 1
    return f"{line[:start]}[{line[start:end]}]{line[end:]}".strip()
