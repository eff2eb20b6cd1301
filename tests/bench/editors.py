"""What a person feels in real Neovim and VS Code: the wait for a hint, and the editor's stalls.

The keys are pressed by tests/editors/neovim/timing.lua and editors/vscode/test/timing.mjs. Both
read the cases from cases.json, and leave their milliseconds in times.json.
"""

import json
import re
import unittest

from support.editing import EditorTest

from .timing import Samples, figure, table

WARNINGS = 1000
# Typing or deleting the "s" turns one into the other, and changes the first digit of a sum.
CONSTANTS = ["%key = OpConstant %int 700000", "%keys = OpConstant %int 900000"]
EDITORS = {
    "Neovim": lambda desk: desk.drive_neovim("timing.all"),
    "VS Code": lambda desk: desk.drive_vscode("timing"),
}


def with_warnings(lines):
    """Turns masks, spread over the file, into divisions by zero."""
    masks = [index for index, line in enumerate(lines) if "OpBitwiseAnd" in line]
    count = min(WARNINGS, len(masks))
    for index in (masks[i * len(masks) // count] for i in range(count)):
        lines[index] = re.sub(r"OpBitwiseAnd (\S+ \S+) \S+", r"OpSDiv \1 %int_0", lines[index])
    return count


def write_case(path, file, label, warns=False):
    """The line, from 1, ends in %key and has a known value."""
    store, _ = file.find(r"OpStore %k\w* %int_(?!1$)\d+$", len(file.lines) // 2)
    line, operand = file.find(r"OpIAdd %int %\w+ (%int_\d+)$", store)
    lines = list(file.lines)
    lines[line] = lines[line][: operand.start(1)] + "%key"
    if warns:
        label += f", {with_warnings(lines):,} warnings"
    first_function, _ = file.find(r" = OpFunction ")
    lines[first_function:first_function] = CONSTANTS
    path.write_text("\n".join(lines))
    return {"label": label, "file": path.name, "line": line + len(CONSTANTS) + 1}


def measure(drive, files):
    """Pairs each case with its times."""
    desk = EditorTest()
    desk.setUp()
    try:
        cases = [write_case(desk.folder / f"{i}.spvasm", *file) for i, file in enumerate(files)]
        (desk.folder / "cases.json").write_text(json.dumps(cases))
        drive(desk)
        return zip(cases, json.loads((desk.folder / "times.json").read_text()), strict=True)
    finally:
        desk.doCleanups()


def row(case, times):
    return (
        case["label"],
        *(Samples(times[name]) for name in ("hints", "keyStalls", "lineStalls")),
        *(
            figure(times[name])
            for name in ("opening", "openingStall", "megabytes")
            if name in times
        ),
    )


def report(benchmark):
    keys = benchmark.files()
    files = [(benchmark.file(*key), benchmark.label(*key)) for key in keys]
    files.append((*files[keys.index(("many", benchmark.lines))], True))
    header = ["", "Key to changed hint", "Longest stall after a key", "After a new line"]
    header += ["Opening to first hint", "Its longest stall", "Editor's peak MB"]
    for editor, drive in EDITORS.items():
        try:
            rows = [row(*result) for result in measure(drive, files)]
        except unittest.SkipTest as reason:
            print(f"\n### In {editor}\n\nNot measured: {reason}.")
            continue
        table(f"In {editor} (ms, median / 99th percentile)", header[: len(rows[0])], rows)
