"""Each command from a cold start: its time and its largest process. Run `polyscreen demo` first.

python benchmarks/commands.py polymers.csv
"""

import argparse
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

COMMANDS = [
    "--help",
    "search 'tg > 150 C' 'band_gap_bulk > 4' --without F",
    "search 'tg > 450' --contains 'C(=O)O[#6]'",
    "similar PET",
    "show PET",
    "sql 'SELECT * FROM property_bounds'",
    "status",
    "names resolve polyvidone --dry-run",
    "canonicalize '*CCO*'",
    "predict '*CCO*'",
    "predict PET",
]
ON_A_FILE = ["canonicalize", "fingerprint", "predict"]


def run(arguments):
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("polyscreen"), *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 3), arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    for line in COMMANDS:
        seconds, megabytes = sorted(run(shlex.split(line)) for _ in range(3))[1]
        print(f"{seconds:6.2f} s {megabytes:5.0f} MB  {line}")
    for file in parser.parse_args().files:
        for name in ON_A_FILE:
            seconds, megabytes = run([name, file, "--format", "csv"])
            print(f"{seconds:6.2f} s {megabytes:5.0f} MB  {name} {Path(file).name}")
