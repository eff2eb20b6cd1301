"""What Linux says of a running process."""

import re
from pathlib import Path

from . import tools


def _read(pid, name):
    if not Path("/proc/self/status").exists():
        tools.skip("there is no /proc to watch processes through")
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def megabytes(pid, field="VmRSS"):
    """Resident memory now, or with "VmHWM" at its peak."""
    return int(re.search(rf"{field}:\s*(\d+)", _read(pid, "status"))[1]) * 1024 / 1e6


def busy_milliseconds(pid):
    """How long its main thread has run."""
    return int(_read(pid, "schedstat").split()[0]) / 1e6


def children(pid):
    return [int(child) for child in _read(pid, f"task/{pid}/children").split()]


def is_asleep(pid):
    """Whether its main thread waits for something."""
    return _read(pid, "stat").rpartition(") ")[2].startswith("S")


def is_running(pid):
    return bool(re.search(r"State:\s*[^ZX\s]", _read(pid, "status")))
