"""Runs every benchmark, or those named, each in a process of its own so that memory is its own."""

import pkgutil
import subprocess
import sys
from pathlib import Path

NOT_BENCHMARKS = {"__main__", "harness", "soak", "tolerances", "workloads"}


def main(names):
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    failed = []
    for name in names or sorted(set(found) - NOT_BENCHMARKS):
        print(f"\n## {name}\n\n| Measure | Result | Goal |\n|---|--:|---|", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Did not finish: {', '.join(failed)}")


main(sys.argv[1:])
