"""Clocks, memory and a description of the machine."""

import os
import platform
import re
import time
import tracemalloc
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info


def best_times(
    calls: Sequence[Callable[[], object]], rounds: int = 10, budget: float = 3.0
) -> list[float]:
    """Each call's best time in seconds, over interleaved rounds of at most ``budget`` in all.

    A quick call is repeated for 20 ms in each round.
    """
    best, spent = [float("inf")] * len(calls), [0.0] * len(calls)
    for _ in range(rounds):
        for i, call in enumerate(calls):
            if spent[i] >= budget:
                continue
            time.sleep(0.15)  # the last contender's BLAS threads stop spinning
            opened = now = time.perf_counter()
            while now - opened < 0.02:
                start = now
                call()
                now = time.perf_counter()
                best[i] = min(best[i], now - start)
            spent[i] += now - opened
    return best


def peak_bytes(call: Callable[[], object]) -> int:
    """The most memory that Python and NumPy hold during a call, beyond its inputs."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def machine() -> dict[str, str]:
    """The hardware and the versions that a timing depends on."""
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    keys = ("internal_api", "version", "architecture")
    libraries = {" ".join(pool.get(key, "") for key in keys) for pool in pools}
    return {
        "processor": f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores",
        "BLAS": " and ".join(sorted(libraries)),
        "Python": platform.python_version(),
        **{name: version(name) for name in ("numpy", "scipy", "scikit-learn")},
    }
