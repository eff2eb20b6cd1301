"""What the tests of rewrites share."""

import re

from . import program

FILE_REWRITES = ("--fold", "--simplify", "--cse", "--dce")
PEELINGS = ("--peel-first", "--peel-last")

LAZY_CLIENT = {
    "textDocument": {
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": True,
            "disabledSupport": True,
            "isPreferredSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        }
    },
    "workspace": {"workspaceEdit": {"documentChanges": True}},
}


def rewrite(text, *options):
    return program.output("rewrite", "-", *options, stdin=text)


def peel(text, header, end, rounds):
    """The CompletedProcess, as the loop may be refused."""
    return program.run("rewrite", "-", "--loop", header, end, rounds, stdin=text)


def loop_headers(text):
    """In the order of the text."""
    loops = {h for f in program.facts(text)["functions"].values() for h in f.get("loops", {})}
    return [label for label in re.findall(r"(%\w+)\s+=\s+OpLabel", text) if label in loops]


def actions(document, span, **context):
    context = {"diagnostics": [], **context}
    return document.request("textDocument/codeAction", range=span, context=context)


def applied(document, action):
    """The text after the action. Changes nothing."""
    if "edit" not in action:
        action = document.client.request("codeAction/resolve", action)
    return document.edited(action["edit"])
