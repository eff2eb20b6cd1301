"""The graph command, as Graphviz reads it."""

import json
import unittest

from support import corpus, program, tools

NAME = '"]; x -> y [a="\\N &amp; <b>{|}</b>\\'
TEXT = f"""\
OpName %f "{NAME.replace(chr(92), chr(92) * 2).replace('"', chr(92) + '"')}"
OpName %a "two
lines\udcff\x1b[2J{"long" * 9000}"
%f = OpFunction %v None %t
%a = OpLabel
OpLoopMerge %c %b None
OpBranchConditional %p %b %c
%b = OpLabel
OpBranch %a
%c = OpLabel
%r = OpFunctionCall %v %g
OpReturn
OpFunctionEnd
%g = OpFunction %v None %t
%twice = OpLabel
%twice = OpLabel
OpLabel
%{"x" * 20000} = OpLabel
"""


class Graph(unittest.TestCase):
    def draw(self, text, *options):
        """The lines drawn in each node, and the edges between the nodes' first words."""
        done = tools.call("dot", "-Tjson", stdin=program.output("graph", "-", *options, stdin=text))
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        graph = json.loads(done.stdout)
        nodes = {
            node["_gvid"]: [step["text"] for step in node["_ldraw_"] if step["op"] == "T"]
            for node in graph.get("objects", [])
            if "shape" in node
        }
        edges = [
            (
                nodes[edge["tail"]][0].split()[0],
                nodes[edge["head"]][0].split()[0],
                edge.get("label"),
            )
            for edge in graph.get("edges", [])
        ]
        return list(nodes.values()), sorted(" ".join(filter(None, edge)) for edge in edges)

    def test_kinds(self):
        for kind, edges in {
            "cfg": ["%a %b continue", "%a %b true", "%a %c false", "%a %c merge", "%b %a"],
            "dom": ["%a %b", "%a %c"],
            "postdom": ["%a %b", "%c %a"],
            "calls": ["%f %g"],
        }.items():
            self.assertEqual(self.draw(TEXT, "--kind", kind, "--function", "%f")[1], edges)

    def test_names_stay_text(self):
        self.assertEqual(self.draw(TEXT, "--kind", "calls")[0], [[f"%f {NAME}"], ["%g"]])
        nodes, _ = self.draw(TEXT)
        self.assertEqual([len(lines) for lines in nodes], [1] * 7)
        self.assertTrue(nodes[0][0].startswith("%a two lines\ufffd\ufffd[2Jlong"))

    def test_the_edges_of_a_switch_have_their_values(self):
        many = " ".join(f"{value} %c" for value in range(10, 30))
        text = f"%f = OpFunction %v None %t\n%s = OpLabel\nOpSwitch %x %d 1 %a 0x2 %d 3 %a {many}\n"
        text += "".join(f"%{name} = OpLabel\nOpReturn\n" for name in "acd")
        self.assertEqual(
            self.draw("%i = OpTypeInt 32 1\n%x = OpUndef %i\n" + text)[1],
            ["%s %a case 1, 3", "%s %c case 10, 11, 12, 13, 14, 15, …", "%s %d default, case 0x2"],
        )

    def test_graphviz_keeps_the_names_of_nodes(self):
        drawn = program.output("graph", "-", "--kind", "calls", stdin=TEXT)
        graph = json.loads(tools.call("dot", "-Tjson", stdin=drawn).stdout)
        self.assertEqual([node["name"] for node in graph["objects"]], ["f", "g"])

    def test_real_shaders(self):
        for name, text in corpus.shaders()[:2]:
            self.assertEqual(len(self.draw(text)[0]), text.count("= OpLabel"), name)

    def test_the_percent_sign_may_be_left_out(self):
        self.assertEqual(self.draw(TEXT, "--kind", "calls", "--function", "g"), ([["%g"]], []))

    def test_no_such_function(self):
        done = program.run("graph", "-", "--function", "%a", stdin=TEXT)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertEqual(self.draw(""), ([], []))
