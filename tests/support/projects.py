"""A folder with a project's settings, and a module below it that has one warning."""

import contextlib
import json
import tempfile
from pathlib import Path

DIVISION = "%q = OpSDiv %int %one %zero"
WARNING = f"""OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%int = OpTypeInt 32 1
%fn = OpTypeFunction %int
%zero = OpConstant %int 0
%one = OpConstant %int 1
%f = OpFunction %int None %fn
%entry = OpLabel
{DIVISION}
%two = OpIAdd %int %one %one
%sum = OpIAdd %int %q %two
OpReturnValue %sum
OpFunctionEnd
"""


@contextlib.contextmanager
def project(settings):
    """Yields the project's folder and the module's path."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / ".spirv-analyzer.json").write_text(json.dumps(settings))
        module = root / "my shädérs" / "deep" / "a.spvasm"
        module.parent.mkdir(parents=True)
        module.write_text(WARNING)
        yield root, module
