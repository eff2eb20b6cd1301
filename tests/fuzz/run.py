"""Runs one fuzzer from the project's own inputs: run.py NAME PROGRAM.

By default the run is short and seeded. With SPIRV_ANALYZER_FUZZ_SECONDS it lasts that long, and
keeps what it finds beside the program, for the next run to go on from.
"""

import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support import corpus, hosts, running
from support.lsp import frame
from support.program import ROOT

SHORT_RUNS = {"framing": 10000, "parser": 4000, "session": 600, "run": 4000}


def modules():
    paths = sorted([*ROOT.glob("examples/*.spvasm"), *ROOT.glob("tests/cases/*.spvasm")])
    compiled = corpus.shaders() + corpus.shaders(optimized=True) + corpus.shaders("-g")[:1]
    texts = [path.read_text() for path in paths] + [text for _, text in compiled]
    return [re.sub(r"(?m)^ +", "", text).encode() for text in texts]


def host_files():
    header, body = hosts.raw(hosts.HEADER), hosts.quoted(hosts.BODY)
    shared = f"auto h = {header};\nRun(h +\n{body});\nRun(h + x +\n{body});\n"
    texts = [f"// Tests\n{hosts.cpp()}", f"// Tests\n{shared}", hosts.amber() + hosts.vkscript()]
    return [text.encode() for text in [*texts, hosts.markdown() + hosts.markdown(margin="> ")]]


def sessions():
    """Edits that swap a word or a line for another, in the format of session.c."""
    dice = random.Random(1)
    for text in modules() * 6 + host_files() * 15:
        lines = text.split(b"\n")
        parts = [text]
        for _ in range(dice.randrange(1, 5)):
            number = dice.randrange(len(lines))
            word = dice.choice([*re.finditer(rb"\S+|$", lines[number])])
            alike = re.findall(re.escape(word[0][:2]) + rb"\w*", text)
            swap_word = bytes([word.start() % 96, min(len(word[0]), 31)]) + dice.choice(alike)
            swap_line = bytes([0, dice.choice([0, 32])]) + dice.choice(lines) + b"\n"
            parts.append(number.to_bytes(2, "little") + dice.choice([swap_word, swap_line]))
        yield b"\f".join(parts)


def runs():
    """Modules and their inputs, in the format of run.c."""
    image = {"size": [2, 2], "levels": 2, "texels": [1, 2, 3, 4], "wrap": "border"}
    values = [3, [1, 2, 3], image, [{"length": 2, "first": [1]}], "1,0,0,1", [[[1], {}]]]
    for text in modules() + [re.sub(r"(?m)^ +", "", text).encode() for text in running.samples()]:
        yield text
        names = [
            name.decode() for name in re.findall(rb"(%\w+) = Op(?:Variable|SpecConstant) ", text)
        ]
        for name, value in zip(names, itertools.cycle(values)):
            yield text + b"\f" + json.dumps({"groups": 2, "subgroupSize": 4, name: value}).encode()


def streams():
    named = {"textDocument": {"uri": "file:///a", "version": 2}}
    place = {"line": 0, "character": 16}
    opened = {"textDocument": {"uri": "file:///a", "text": '%a = OpString "😀\ud800\0"\r\n'}}
    changes = [{"range": {"start": place, "end": place}, "text": "é"}, {"text": "%b = OpLabel"}]
    settings = {"spirv-analyzer": {"targetEnv": "spv1.3", "hints": {"fold": False}}}
    messages = [
        {"method": "initialized"},
        {"method": "textDocument/didOpen", "params": opened},
        {"method": "textDocument/didChange", "params": {**named, "contentChanges": changes}},
        {"id": "a", "method": "textDocument/hover", "params": {**named, "position": place}},
        {"method": "$/cancelRequest", "params": {"id": "a"}},
        {"method": "workspace/didChangeConfiguration", "params": {"settings": settings}},
        {"id": 1, "result": [None]},
        {"method": "textDocument/didClose", "params": named},
        {"id": 2**64, "method": "shutdown"},
        {"method": "exit"},
    ]
    for first in [b"\x08", b"\xff"]:
        yield first + b"".join(map(frame, messages))
        yield first + "\n".join(map(json.dumps, messages)).encode()


def dictionary(seeds):
    words = {word for seed in seeds for word in re.findall(rb"\b[A-Za-z][A-Za-z/]{2,40}\b", seed)}
    words |= {b"; @assume ", b"\\x0c", b"\\x0d\\x0a", b"\\xf0\\x9f\\x98\\x80", b" = ", b"!7"}
    words |= {b"R\\x22(", b")\\x22", b" + ", b"```", b"${", b"; CHECK: ", b"; RUN: "}
    return b"".join(b'"%s"\n' % word for word in sorted(words))


def main(name, fuzzer):
    seeds = list({"framing": streams, "parser": modules, "session": sessions, "run": runs}[name]())
    seconds = os.environ.get("SPIRV_ANALYZER_FUZZ_SECONDS")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(f"{fuzzer}-corpus") if seconds else Path(scratch, "corpus")
        folder.mkdir(exist_ok=True)
        for index, seed in enumerate(seeds):
            (folder / f"seed-{index}").write_bytes(seed)
        Path(scratch, "words").write_bytes(dictionary(seeds))
        extent = (
            [f"-max_total_time={seconds}"] if seconds else ["-seed=1", f"-runs={SHORT_RUNS[name]}"]
        )
        options = [
            f"-dict={scratch}/words",
            f"-artifact_prefix={fuzzer}-",
            "-max_len=12000",
            "-entropic=0",
        ]
        quiet = ["-timeout=20", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1"]
        return subprocess.run([fuzzer, *extent, *options, *quiet, folder]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
