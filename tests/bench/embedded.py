"""A keystroke in a C++ file of many tests, against one in the same module alone."""

from support import corpus, hosts
from support.lsp import NO_VALIDATOR, frame

from .timing import URI, Session, sample

HOST_LINES = 15000


def keystroke_times(text, language, needle):
    """From typing a space before the middle `needle` to the hints of the lines around it."""
    place = text.count("\n", 0, text.index(needle, len(text) // 2))
    start, end = ({"line": place, "character": column} for column in (0, 1))
    view = {"start": {**start, "line": max(place - 30, 0)}, "end": {**start, "line": place + 30}}
    edits = [
        {"range": {"start": start, "end": start}, "text": " "},
        {"range": {"start": start, "end": end}, "text": ""},
    ]
    with Session(settings=NO_VALIDATOR) as session:
        item = {"uri": URI, "languageId": language, "version": 0, "text": text}
        session.write(frame({"method": "textDocument/didOpen", "params": {"textDocument": item}}))

        def keystroke():
            change = session.changing(edits[session.version % 2])
            return session.time(change + session.asking("textDocument/inlayHint", range=view))

        return sample(keystroke, 400, 2)


def keystrokes():
    """The first is the one to compare with."""
    module = corpus.tour()
    test = f"TEST(Tour, Runs) {{\n  Run({hosts.raw(module)});\n}}\n"
    host = test * (HOST_LINES // test.count("\n"))
    yield "the module alone", keystroke_times(module, "spvasm", "OpReturn")
    yield "a region", keystroke_times(host, "cpp", "OpReturn")
    yield "the C++ between regions", keystroke_times(host, "cpp", "TEST")
    yield "C++ with no assembly", keystroke_times('Run("a", 1);\n' * HOST_LINES, "cpp", "Run")
