#!/usr/bin/env python3
"""Time `bscript build` beside `cp -r` of the files that it writes, and print a Markdown table."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
THOUSAND = ["tables.biml", "--set", "tables=1000"]
TEN_THOUSAND = ["tables.biml", "--set", "tables=10000"]
# What is built, its arguments, and whether the folder is emptied first.
BUILDS = [
    ("1,000 packages", THOUSAND, True),
    ("the same on one core", [*THOUSAND, "--jobs", "1"], True),
    ("the same again, with nothing changed", THOUSAND, False),
    ("1,000 packages as a project", ["project.biml", *THOUSAND], True),
    ("10,000 packages", TEN_THOUSAND, True),
    ("10,000 packages as a project", ["project.biml", *TEN_THOUSAND], True),
    ("one package of 2,000 tasks", ["tasks.biml", "--set", "tasks=2000"], True),
]


def measure(command: list[str | Path], folder_to_empty: Path | None) -> tuple[float, float]:
    """Seconds, and megabytes of memory at the peak."""
    if folder_to_empty:
        shutil.rmtree(folder_to_empty, ignore_errors=True)
    os.sync()
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=HERE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bscript", type=Path, help="a release build")
    parser.add_argument("--runs", type=int, default=5, help="the median of this many is shown")
    parser.add_argument("--folder", type=Path, help="where to write, if not the temporary folder")
    arguments = parser.parse_args()
    print("| Build | Output | Time | Copying it | Ratio | Memory |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=arguments.folder) as scratch:
        out, copy = Path(scratch).resolve() / "out", Path(scratch).resolve() / "copy"
        for name, inputs, is_fresh in BUILDS:
            builds, copies = [], []
            for _ in range(arguments.runs):
                command = [arguments.bscript.resolve(), "build", *inputs, "--out", out]
                builds.append(measure(command, out if is_fresh else None))
                copies.append(measure(["cp", "-r", out, copy], copy))
            built, copied = (statistics.median(seconds for seconds, _ in runs) for runs in (builds, copies))
            size = sum(path.stat().st_size for path in out.rglob("*")) / 2**20
            memory = max(peak for _, peak in builds)
            times = f"{built:.3f} s | {copied:.3f} s | {built / copied:.1f}"
            print(f"| {name} | {size:,.0f} MB | {times} | {memory:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
