"""The commands on C++, Amber and Markdown files: what is found, joined, checked and changed."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from support import corpus, hosts
from support.hosts import BODY, HEADER, MODULE, quoted, raw
from support.program import output, run

SUM = "%sum = OpIAdd %int %three %four"
BROKEN = MODULE.replace("%three %four", "%three %missing")
H, B = raw(HEADER), raw(BODY)


class HostTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, text, name="test.cpp"):
        path = self.folder / name
        path.write_bytes(text.encode())
        return path

    def check(self, text, name="test.cpp"):
        found = json.loads(run("check", self.write(text, name), "--format", "json").stdout)
        return [item["code"] for item in found]

    def sums(self, text, name="test.cpp"):
        """What each %sum is known to be."""
        explained = output("explain", self.write(text, name))
        return [int(value) for value in re.findall(r"%sum = .*?; = (\d+)", explained)]


class Joining(HostTest):
    def test_what_the_host_plainly_joins(self):
        for text in [
            f"Run({H} + {B});",
            f"Run({H}\n  // the function\n  {B});",
            f"Run(std::string({H}) + ({B}));",
            f"const char* const h = {H};\nvoid F() {{ Run(h + std::string({B})); }}",
            f"static const char h[] = {H};\nvoid F() {{ Run((h + {B}).c_str()); }}",
            f"std::string h({H});\nstd::string b{{{B}}};\nauto all = h + b;",
            f"std::string Header() {{ auto h = {H}; return h; }}\nRun(Header() + {B});",
            f"struct T {{ static constexpr auto h = {H}; void F() {{ Run(h + {B}); }} }};",
            f"struct T {{ auto Header() {{ return {H}; }} void F() {{ Run(Header() + {B}); }} }};",
            f"class T {{ void F() {{ auto h = {H}; Run(h + {B}); }} }};",
            f"template <class T, class U> void F() {{ auto h = {H}; Run(h + {B}); }}",
            f"#define HEADER {H}\nvoid F() {{ Run(HEADER {B}); }}",
            f"auto h = {H};\nvoid F(std::string h) {{}}\nvoid G() {{ Run(h + {B}); }}",
            f"const std::string h = {H};\nPrint(h);\nRun(h + {B});",
            f"std::string h = {H};\nRun(h + {B});\nAppend(&h);",
            f"std::stringstream s;\ns << {H} << std::endl << {B};",
            f"Run({quoted(HEADER)} +\n{quoted(BODY)});",
            f'char q = \'"\'; int n = 1\'000; Run(u8R"x(; )"\n{MODULE})x"s);',
            f'auto t = {raw(MODULE)};\nASSERT_TRUE(Run(t)) << "It failed for:" << t;',
        ]:
            with self.subTest(text):
                self.assertEqual((self.sums(text), self.check(text)), ([7], []))

    def test_anything_else_is_a_hole(self):
        for text in [
            f"Run(Header(1) + {B});",
            f"auto h = {H};\nRun(test.h + {B});",
            f"auto h = {H};\nRun(h.substr(3) + {B});",
            f"auto h = {H};\nh = Other();\nRun(h + {B});",
            f"auto h = {H};\nAppend(&h);\nRun(h + {B});",
            f"const int n = 1;\nauto h = {H};\nAppend(h, n);\nRun(h + {B});",
            f"auto h = {H};\nh.replace(1, 2, x);\nRun(h + {B});",
            f"auto h = {H};\nvoid F(const std::string& h) {{ Run(h + {B}); }}",
            f"void F() {{ auto h = {H}; }}\nvoid G() {{ Run(h + {B}); }}",
            f"auto h = a ? {H} : other;\nRun(h + {B});",
            f"auto Header() {{ if (a) return other; return {H}; }}\nRun(Header() + {B});",
            f"#if A\nauto h = {H};\n#else\nauto h = {H};\n#endif\nRun(h + {B});",
        ]:
            with self.subTest(text):
                self.assertEqual((self.sums(text), self.check(text)), ([], []))

    def test_what_a_constructor_or_a_subclass_may_replace_is_a_hole(self):
        default = raw(HEADER.replace("%four", "%five"))
        for member, use in [
            (f"std::string h = {default};", "h"),
            (f"const std::string h{{{default}}};", "h"),
            (f"static int n; public: const char* h = {default};", "h"),
            (f"virtual std::string Header() const {{ return {default}; }}", "Header()"),
        ]:
            for head in ["struct T", "template <class U> class T : public Base<void(U)>"]:
                text = f"{head} {{ {member} void F() {{ Run({use} + {B}); }} }};"
                with self.subTest(text):
                    self.assertEqual(self.check(text), [])

    def test_a_shared_string_shows_only_what_holds_for_all_its_uses(self):
        other = raw(HEADER.replace("%int 4", "%int 5"))
        self.assertEqual(self.sums(f"auto b = {B};\nRun({H} + b);\nRun({other} + b);"), [])
        self.assertEqual(self.sums(f"auto h = {H};\nRun(h + {B});\nRun(h + {B});"), [7, 7])

    def test_a_fence_ends_with_its_quotation(self):
        unclosed = "> ```spirv\n" + "".join(f"> {line}\n" for line in MODULE.splitlines())
        self.assertEqual(self.check(unclosed + "\nSome prose.\n", "a.md"), [])
        self.assertEqual(self.check(f"{unclosed}```spirv\n{BROKEN}```\n", "a.md"), ["undefined-id"])

    def test_what_is_no_assembly_is_left_alone(self):
        for name, text in [
            ("a.cpp", f"/* {raw(BROKEN)} */ // {quoted('OpNop')}"),
            ("a.cpp", 'Expect("OpTypeInt must have a width\\nOpLoad needs a pointer\\n");'),
            ("a.cpp", 'Expect("%5 = OpIAdd %int");'),
            ("a.cpp", f'Run(R"(\n{BROKEN}'),
            ("a.amber", f"SHADER compute s GLSL\n{BROKEN}END\n"),
            ("a.vkscript", f"[compute shader spirv hex]\n{BROKEN}"),
            ("a.md", f"{BROKEN}\n```c\n{BROKEN}```\n````text\nUse:\n```spvasm\nOpFoo\n```\n````\n"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.check(text, name), [])
                self.assertEqual(output("format", self.write(text, name)), text)

    def test_names_that_double_and_deep_brackets_stay_cheap(self):
        doubling = "".join(f"auto s{i + 1} = s{i} + s{i};\n" for i in range(60))
        self.assertEqual(self.check(f'auto s0 = "";\n{doubling}Run(s60 + {B});'), [])
        self.assertEqual(self.sums("({[" * 100000 + f";Run({raw(MODULE)});"), [7])


class Fragments(HostTest):
    def test_what_the_rest_could_put_right_is_no_error(self):
        hole = ')" + x + R"('
        for text in [
            HEADER,
            BODY,
            f"{SUM}\nOpBranch %next\n%next = OpLabel\n",
            "%c = OpConstant %elsewhere 1.5\n%r = OpExtInst %t %glsl Sqrt %c\n",
            "%long = OpTypeInt 64 0\n%x = OpLoad %long",
            *(MODULE.replace(word, hole, 1) for word in ["Shader", "OpIAdd", "%sum =", "%sum"]),
            *(MODULE.replace(word, hole) for word in ["IAdd", "three", "OpReturn", "32 1"]),
            *(MODULE.replace("%int 4", word) for word in ["${t} 4", "{0} {1}", "<t> 4", "%%t 4"]),
            MODULE.replace("%entry = OpLabel", "..."),
        ]:
            with self.subTest(text):
                self.assertEqual(self.check(f"Run({raw(text)});"), [])

    def test_what_is_appended_may_start_in_the_middle_of_a_line(self):
        self.assertEqual(self.check('text += R"(%a %b\nOpReturn\nOpFunctionEnd\n)";'), [])

    def test_what_is_wrong_whatever_the_rest_is_an_error(self):
        for code, text in [
            ("unknown-opcode", f"{SUM}\n%x = OpIAd %int %a %b\n"),
            ("missing-operand", f"%x = OpIAdd %int %a\n{SUM}\n"),
            ("missing-operand", f"{SUM}\n%x = OpIAdd %int %a\n"),
            ("duplicate-id", f"{SUM}\n{SUM}\n"),
            ("type-mismatch", HEADER + "%x = OpFAdd %int %three %four\n"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.check(f"Run({raw(text)});"), [code])

    def test_instructions_outside_a_function_are_folded(self):
        self.assertEqual(self.sums(f"Run({raw(HEADER + SUM + chr(10))});"), [7])

    def test_nothing_is_known_that_a_hole_could_change(self):
        start = HEADER + (
            "%local = OpTypePointer Function %int\n%main = OpFunction %void None %fn\n"
            "%entry = OpLabel\n%v = OpVariable %local Function\nOpStore %v %three\n"
        )
        end = "%held = OpLoad %int %v\n%sum = OpIAdd %int %held %four\nOpReturn\nOpFunctionEnd\n"
        self.assertEqual(self.sums(f"Run({raw(start)} + {raw(end)});"), [7])
        self.assertEqual(self.sums(f"Run({raw(start)} + x + {raw(end)});"), [])

    def test_nothing_is_known_that_another_caller_could_change(self):
        text = HEADER + (
            "%takes = OpTypeFunction %int %int\n%add = OpFunction %int None %takes\n"
            "%given = OpFunctionParameter %int\n%start = OpLabel\n"
            "%sum = OpIAdd %int %given %four\nOpReturnValue %sum\nOpFunctionEnd\n"
        )
        text += BODY.replace(SUM, "%call = OpFunctionCall %int %add %three")
        self.assertEqual(self.sums(f"Run({raw(text)});"), [7])
        self.assertEqual(self.sums(f"Run({raw(text)} + more);"), [])

    def test_a_file_of_its_own_and_a_scripts_shader_are_whole(self):
        self.assertIn("undefined-id", self.check(BODY, "a.spvasm"))
        self.assertIn("undefined-id", self.check(hosts.amber(BODY), "a.amber"))
        self.assertEqual(
            self.check(MODULE.replace("%int 4", "%int ${x}"), "a.spvasm"), ["bad-literal"]
        )


class Commands(HostTest):
    def test_errors_keep_their_severity_and_have_the_hosts_places(self):
        for name, text in [
            ("a.cpp", hosts.cpp(body=BROKEN.removeprefix(HEADER))),
            ("a.cc", "\ufeff" + quoted(BROKEN).replace("\n", "\r\n")),
            ("a.amber", hosts.amber(BROKEN)),
            ("a.vkscript", hosts.vkscript(BROKEN)),
            ("a.md", hosts.markdown(BROKEN, "> ")),
            ("cr.md", hosts.markdown(BROKEN, "> ").replace("\n", "\r")),
            ("cr.amber", hosts.amber(BROKEN).replace("\n", "\r")),
            ("cr.cc", ("#include <a>\n// it's\n" + quoted(BROKEN)).replace("\n", "\r")),
        ]:
            with self.subTest(name):
                done = run("check", self.write(text, name), "--format", "json")
                (found,) = json.loads(done.stdout)
                line = text.splitlines()[found["line"] - 1]
                self.assertEqual(line[found["column"] - 1 : found["endColumn"] - 1], "%missing")
                self.assertEqual((done.returncode, found["severity"]), (1, "error"))

    def test_a_walk_through_a_folder_passes_hosts_by(self):
        self.write(raw(BROKEN))
        self.write(MODULE, "a.spvasm")
        self.assertEqual(run("check", self.folder).returncode, 0)

    def test_a_script_or_a_run_line_names_the_target(self):
        newer = MODULE.replace("OpIAdd %int %three %four", "OpCopyLogical %int %three")
        self.assertIn("version", self.check(hosts.amber(newer, " TARGET_ENV spv1.3"), "a.amber"))
        self.assertNotIn("version", self.check(hosts.amber(newer, " TARGET_ENV spv1.4"), "a.amber"))
        for option in ["--target-env vulkan1.0", "--target-env=spv1.3"]:
            test = f"; RUN: spirv-as {option} %s -o %t\n{newer}"
            self.assertIn("version", self.check(test, "a.spvasm"))
            self.assertNotIn(
                "[version]", run("check", "-", "--target-env=spv1.4", stdin=test).stdout
            )

    def test_explain_and_format_change_a_region_as_they_would_the_module(self):
        tour = re.sub(r"(?m)^ +", "", corpus.tour())
        for command in ["explain", "format"]:
            changed = output(command, "-", stdin=tour)
            for name, wrap in [
                ("a.cpp", lambda module: f'int  a ;\nRun( R"x(\n{module})x" ) ;  \n'),
                ("a.amber", hosts.amber),
                ("a.md", hosts.markdown),
            ]:
                with self.subTest(command=command, name=name):
                    self.assertEqual(output(command, self.write(wrap(tour), name)), wrap(changed))

    def test_explain_counts_instructions_in_the_only_module(self):
        self.assertIn(SUM, output("explain", self.write(hosts.cpp()), "--at=11"))

    def test_pseudo_code_of_shaders_that_a_lost_end_has_merged(self):
        script = hosts.amber().replace("END\n", "") + hosts.amber()
        self.assertEqual(output("pseudo", self.write(script, "a.amber")).count("int sum = "), 2)

    def test_pseudo_code_names_a_hole(self):
        start, end = MODULE.split("OpReturn\n")
        text = f"Run({raw(start)} + more + {raw('OpReturn' + chr(10) + end)});"
        self.assertIn("    missing();", output("pseudo", self.write(text)))

    def test_format_writes_and_checks_a_host(self):
        path = self.write(hosts.cpp())
        self.assertIn("test.cpp:7: not formatted", run("format", "--check", path).stderr)
        output("format", "--write", path)
        output("format", "--check", path)
        self.assertEqual(path.read_text().split(), hosts.cpp().split())

    def test_no_comment_closes_a_string_or_hides_what_follows_it(self):
        named = HEADER.replace("%void =", 'OpName %9 "E\\ND"\n%void =') + "%9 = OpUndef %int\n"
        named += BODY.replace("%four", "%9")
        self.assertIn("END", output("explain", "-", stdin=named))
        script = self.write(hosts.amber(named), "a.amber")
        self.assertEqual(output("explain", script).count("END"), 1)
        text = f"Run({raw(HEADER + SUM + ' ')} + rest);"
        self.assertIn(f'{SUM} )" + rest', output("explain", self.write(text)))
        self.assertIn(f'{SUM} )" + rest', output("format", self.write(text)))

    def test_a_command_for_one_module_takes_the_only_one_or_a_line(self):
        for command in ["pseudo", "run"]:
            alone = output(command, "-", stdin=MODULE)
            self.assertEqual(output(command, self.write(hosts.cpp())), alone)
        path = self.write(f"Run({raw(MODULE)});\nRun({raw(MODULE.replace('%sum', '%other'))});\n")
        self.assertIn("holds 2 modules; choose one with --line 1, 17", run("facts", path).stderr)
        self.assertEqual(
            json.loads(output("facts", path, "--line=20"))["ids"]["%other"]["line"], 29
        )
        self.assertIn("no assembly on that line", run("facts", path, "--line=99").stderr)
        self.assertIn("only part of a module", run("assemble", self.write(B), "-o", "-").stderr)
