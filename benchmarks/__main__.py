"""Run every benchmark, and record the results that the book shows: python -m benchmarks."""

import json
from pathlib import Path
from typing import Any

from benchmarks import tradeoff
from benchmarks.cases import GROUPS, Case
from benchmarks.measure import best_times, machine, peak_bytes
from ridgebook.display import rounded


def measure(case: Case, memory: bool) -> dict[str, Any]:
    calls = {"": case.call} | ({"peer_": case.peer_call} if case.peer_call else {})
    result: dict[str, Any] = {"name": case.name, "input": case.input}
    if case.peer:
        result["peer"] = case.peer
    times = best_times(list(calls.values()))
    for (side, call), seconds, scale in zip(calls.items(), times, (1, case.peer_scale)):
        result[f"{side}seconds"] = rounded(seconds * scale)
        if memory and scale == 1:
            result[f"{side}bytes"] = peak_bytes(call)
    print(result, flush=True)
    return result


if __name__ == "__main__":
    groups = {
        title: [measure(case, memory=title != "Starting up") for case in cases()]
        for title, cases in GROUPS.items()
    }
    record = json.dumps({"machine": machine(), "groups": groups}, indent=1, ensure_ascii=False)
    Path(__file__).with_name("speed.json").write_text(record + "\n", encoding="utf-8")
    tradeoff.main()
