"""Runs shaders on lavapipe, Mesa's Vulkan device on the CPU.

A shader has the entry point "main" and one storage buffer at set 0, binding 0. One workgroup runs,
or one fragment. Images lie at bindings 1 and 2; see oracles/device_run.c.
"""

import io
import os
import struct
import subprocess

from . import tools
from .program import BUILD, PATIENCE, SCALE

RUNNER = BUILD / "tests" / "device_run"
MODULE, BUFFER, VERTEX, IMAGE = range(4)
POINT = "#version 450\nvoid main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }"
NO_DEVICE = 77
ENVIRONMENT = {
    "VK_LOADER_DRIVERS_SELECT": "*lvp*",
    "MESA_SHADER_CACHE_DISABLE": "true",
    # The runner leaves its device to the end of the process.
    "LSAN_OPTIONS": "detect_leaks=0",
}


def run_all(jobs, stage="comp", images=None):
    """For each (binary, buffers), the buffers as the shader leaves them, one run for each.

    `images` has an image record for each job.
    """
    if not RUNNER.exists():
        tools.skip("the Vulkan loader was not found at build time")
    records = []
    before = [(VERTEX, tools.compile_glsl(POINT, stage="vert"))] if stage == "frag" else []
    for index, (binary, buffers) in enumerate(jobs):
        records += [(IMAGE, images[index])] if images else []
        records += [*before, (MODULE, binary), *((BUFFER, buffer) for buffer in buffers)]
    done = subprocess.run(
        [RUNNER],
        input=b"".join(struct.pack("=II", kind, len(data)) + data for kind, data in records),
        capture_output=True,
        env=os.environ | ENVIRONMENT,
        timeout=PATIENCE * SCALE,
        check=False,
    )
    if done.returncode == NO_DEVICE:
        tools.skip("lavapipe is not installed")
    if done.returncode:
        raise AssertionError(f"the device ended with {done.returncode}:\n{done.stderr.decode()}")
    output = io.BytesIO(done.stdout)
    return [[output.read(len(buffer)) for buffer in buffers] for _, buffers in jobs]
