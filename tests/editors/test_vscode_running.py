"""Running and debugging in a real VS Code. The steps are in editors/vscode/test/running.mjs."""

from support import corpus, tools
from support.editing import EditorTest

SHADER = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint few[3]; };
void main() {
    uint me = gl_LocalInvocationIndex;
    uint twice = me * 2;
    few[me] = twice;
}
"""


class Running(EditorTest):
    def test_a_session(self):
        (self.folder / "squares.spvasm").write_text(corpus.case("squares"))
        (self.folder / "shader.comp").write_text(SHADER)
        (self.folder / "shader.spv").write_bytes(tools.compile_glsl(SHADER, "-g"))
        self.drive_vscode("running")
