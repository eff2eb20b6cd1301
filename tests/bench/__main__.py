"""Times the program over real pipes, and prints Markdown tables."""

import argparse
import functools
import time

from support import processes, program

from . import commands, editors, embedded, inputs, running, shapes, waiting
from .editing import File, Ours, Peer, after_rests, place
from .replay import EDITORS, replay
from .timing import MS, Samples, Session, figure, ratio, sample, table, table_of_columns

WHOLE_FILE = ("inlayHint (file)", "spirv/facts")
TWO_SHAPES = ["many", "one"]
PEER_REQUESTS = ("hover", "definition", "references", "completion", "rename", "formatting")


def request_times(session, method, params, most=200):
    return sample(lambda: session.time(session.asking(method, **params)), most, 1)


def session_figures(start):
    """The open times of several servers; the keystroke times and the memory of one."""

    def open_time():
        with start() as session:
            return session.open_time

    with start() as session:
        keystrokes, memory = session.keystroke_times(), session.peak_megabytes()
        opens = Samples([session.open_time])
    if opens[0] < 3000:
        opens += sample(open_time, 10, 3)
    return opens, keystrokes, memory


class Benchmark:
    def __init__(self, options):
        self.peer, self.seed, self.lines = options.peer, options.seed, options.lines
        self.interpreter = options.interpreter
        self.other = "Peer" if self.peer else "`spirv-as`"
        self.file = functools.cache(self._file)
        self.their_figures = functools.cache(self._their_figures)

    def _file(self, shape, lines):
        return File(inputs.module(shape, lines, self.seed))

    def label(self, shape, lines):
        name = (inputs.SHAPES | inputs.OTHER_SHAPES)[shape]
        return f"{len(self.file(shape, lines).lines):,} lines, {name}"

    def files(self):
        return [(shape, lines) for lines in (1000, self.lines) for shape in TWO_SHAPES]

    def _their_figures(self, shape, lines):
        file = self.file(shape, lines)
        if self.peer:
            return session_figures(lambda: Peer(file, self.peer))
        times = commands.assembly_times(file)
        return times, times, None

    def _compare(self, title, files):
        def rows():
            for key in files:
                ours = session_figures(functools.partial(Ours, self.file(*key)))
                theirs = self.their_figures(*key)
                for name, a, b in zip(["open", "keystroke"], ours, theirs, strict=False):
                    yield f"{self.label(*key)}: {name}", a, b, ratio(b.median, a.median)
                memory = [figure(theirs[2]), ratio(theirs[2], ours[2])] if self.peer else ["", ""]
                yield f"{self.label(*key)}: peak MB", figure(ours[2]), *memory

        table(f"{title} ({MS})", ["", "Ours", self.other, "Ratio"], rows())

    def main(self):
        self._compare("Opening and typing", self.files())

    def million(self):
        self._compare("Ten times the lines", [("many", 10 * self.lines)])

    def edits(self):
        def rows():
            for shape in inputs.SHAPES:
                file = self.file(shape, self.lines)
                theirs = self.their_figures(shape, self.lines)[1].median
                edits = {"an operand": file.keystrokes()} if shape == "loop" else {}
                edits["an operand, after a rest"] = after_rests(file.keystrokes())
                edits |= file.harder_edits()
                with Ours(file) as session:
                    for name, edit in edits.items():
                        ours = session.edit_times(edit, 30, 2)
                        yield f"{inputs.SHAPES[shape]}: {name}", ours, ratio(theirs, ours.median)

        header = [f"{self.lines:,} lines", "Ours", f"{self.other}'s keystroke / ours"]
        table(f"Harder edits ({MS})", header, rows())

    def hosts(self):
        times = dict(embedded.keystrokes())
        alone = next(iter(times.values())).median
        rows = [(name, ours, ratio(ours.median, alone)) for name, ours in times.items()]
        header = [f"In {embedded.HOST_LINES:,} lines of C++", "Ours", "Ours / the module alone"]
        table(f"A keystroke in a host file ({MS})", header, rows)

    def requests(self):
        columns = {}
        for key in self.files():
            file = self.file(*key)
            with Ours(file) as session:
                column = {name: request_times(session, *rest) for name, *rest in file.requests()}
                column["definition, while the file is checked"] = session.waits_behind_checks()
                for editor in EDITORS:
                    column[f"all that {editor} asks after a character"] = replay(session, editor)
            columns[self.label(*key)] = column
        if self.peer:
            file = self.file("many", self.lines)
            with Peer(file, self.peer) as session:
                asked = [row for row in file.requests() if row[0].startswith(PEER_REQUESTS)]
                column = {name: request_times(session, *rest) for name, *rest in asked}
            columns[f"Peer, {self.label('many', self.lines)}"] = column
        table_of_columns(f"Requests ({MS})", columns)

    def waits(self):
        columns = {
            self.label(shape, self.lines): dict(waiting.longest_waits(self.file(shape, self.lines)))
            for shape in inputs.SHAPES
        }
        table_of_columns(f"The longest wait for a definition during other work ({MS})", columns)

    def commands(self):
        files = {self.label(*key): self.file(*key) for key in [*self.files(), ("loop", self.lines)]}
        commands.report(files)

    def tools(self):
        commands.beside_tools(
            {self.label(*key): self.file(*key) for key in self.files()}, self.seed
        )

    def shapes(self):
        # spirv-opt takes minutes on the full size.
        keys = [
            (shape, self.lines // (5 if shape == "optimised" else 1))
            for shape in inputs.OTHER_SHAPES
        ]
        files = {self.label(*key): self.file(*key) for key in keys}
        commands.report(files, "Commands on other shapes", most=5)
        columns = {}
        for key in [("many", self.lines), *keys]:
            file, (opens, keystrokes, _) = self.file(*key), self.their_figures(*key)
            with Ours(file) as session:
                keystroke = session.edit_times(file.keystrokes(), 20, 2)
                errors, everything = session.diagnostics_after_keystrokes()
                waits = {name: request_times(session, *rest, 3) for name, *rest in file.requests()}
                slowest = max(waits, key=lambda name: waits[name].median * (name not in WHOLE_FILE))
                columns[self.label(*key)] = {
                    "open": figure(session.open_time),
                    f"{self.other}'s open / ours": ratio(opens.median, session.open_time),
                    "keystroke": keystroke,
                    f"{self.other}'s keystroke / ours": ratio(keystrokes.median, keystroke.median),
                    "keystroke to errors": errors,
                    f"{self.other}'s keystroke / errors": ratio(keystrokes.median, errors.median),
                    "keystroke to all diagnostics": everything,
                    f"{self.other}'s keystroke / all": ratio(keystrokes.median, everything.median),
                    **{name: waits[name] for name in WHOLE_FILE},
                    "the slowest other request": f"{slowest}: {waits[slowest]}",
                }
        table_of_columns(f"Other shapes ({MS})", columns)

    def editors(self):
        editors.report(self)

    def run(self):
        running.report(self.interpreter)

    def growth(self):
        def measure(text):
            whole = {"start": place(0), "end": place(text.count("\n") + 1)}
            with Session(settings={"validator": {"enable": False}}) as session:
                data = session.opening(text) + session.asking("textDocument/inlayHint", range=whole)
                for method in ["codeLens", "semanticTokens/full", "documentSymbol", "foldingRange"]:
                    data += session.asking(f"textDocument/{method}")
                start = processes.busy_milliseconds(session.process.pid)
                session.time(data, 5)
                session.settle()
                time.sleep(0.01)  # the kernel counts a run when it ends
                busy = processes.busy_milliseconds(session.process.pid) - start
                return busy, session.peak_megabytes()

        def best_of_three(text):
            return min(measure(text) for _ in range(3))

        def rows():
            for name, make, n in shapes.SHAPES:
                (ms, mb), (more_ms, more_mb) = best_of_three(make(n // 10)), best_of_three(make(n))
                times = figure(ms), figure(more_ms), ratio(more_ms, ms)
                yield name, f"{n:,}", *times, figure(mb), figure(more_mb)

        header = ["Shape", "n", "CPU ms at n / 10", "at n", "Growth", "MB at n / 10", "at n"]
        table(
            "Growth: open, then hints, lenses, tokens, outline, folding and diagnostics",
            header,
            rows(),
        )
        commands.growth()


def main():
    parts = [
        "main",
        "edits",
        "hosts",
        "requests",
        "waits",
        "commands",
        "tools",
        "shapes",
        "growth",
        "million",
        "run",
        "editors",
    ]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--peer", metavar="PATH", help="Khronos' language server, to compare with")
    parser.add_argument(
        "--only", nargs="+", choices=parts, default=parts, help="the tables to make"
    )
    parser.add_argument("--interpreter", metavar="PATH", help="another one, to compare with")
    parser.add_argument("--lines", type=int, default=100_000, help="of the large files")
    parser.add_argument("--seed", type=int, default=1, help="of the generated shaders")
    options = parser.parse_args()
    print(program.output("--version").strip().replace("\n", "; "))
    benchmark = Benchmark(options)
    for part in options.only:
        getattr(benchmark, part)()


main()
