"""One small module, in pieces and inside each kind of host file."""

HEADER = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 1
%three = OpConstant %int 3
%four = OpConstant %int 4
"""
BODY = """%main = OpFunction %void None %fn
%entry = OpLabel
%sum = OpIAdd %int %three %four
OpReturn
OpFunctionEnd
"""
MODULE = HEADER + BODY


def raw(text):
    return f'R"(\n{text})"'


def quoted(text):
    """As adjacent ordinary strings, one for each line."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return "\n".join(f'    "{line}\\n"' for line in escaped.splitlines())


def cpp(header=HEADER, body=BODY):
    return f"""#include <string>

int Outside(int value);

void Folds() {{
  const std::string header = {raw(header)};
  const std::string body = {raw(body)};
  Run(header + body);
}}
"""


def amber(module=MODULE, options=""):
    return f"#!amber\nSHADER compute adder SPIRV-ASM{options}\n{module}END\n\nRUN adder 1 1 1\n"


def vkscript(module=MODULE):
    return f"[compute shader spirv]\n{module}\n[test]\ncompute 1 1 1\n"


def markdown(module=MODULE, margin=""):
    fence = f"```spvasm\n{module}```\n"
    return "# Sums\n\n" + "".join(margin + line for line in fence.splitlines(True)) + "\nThe end.\n"
