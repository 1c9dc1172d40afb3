"""What do ten times the rows cost? `memgp train` on 2-back files with 2% wrong labels, up to a million rows.

python benchmarks/large_files.py
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from example_files import LABELLED, clean_rows, with_wrong_labels, write

ROWS_OF_A_SUBJECT = 30


def trained(path: Path) -> str:
    command = [sys.executable, "-P", "-m", "memgp.app", "train", str(path), "--group", "subject", "--json"]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "MEMGP_HOME": str(path.parent)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as process:
        result = json.load(process.stdout)
        used = os.wait4(process.pid, 0)[2]
    seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss // 1024
    return f"{seconds:.1f} | {megabytes} | {result['accuracy']:.1f} | {result['nodes']}"


def write_file(path: Path, rows: int) -> None:
    rng = np.random.default_rng(100)
    write(path, with_wrong_labels(clean_rows(LABELLED["2-back"], rng, rows // ROWS_OF_A_SUBJECT + 1), 0.02, rng))


def main() -> None:
    print("| Rows | CPU seconds | Peak MB | Held-out accuracy | Nodes |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trials.csv")
        for rows in (10_000, 100_000, 1_000_000):
            # In a process of its own, as a child's peak memory is never less than its parent's.
            subprocess.run([sys.executable, __file__, str(path), str(rows)], check=True)
            print(f"| {rows:,} | {trained(path)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        write_file(Path(sys.argv[1]), int(sys.argv[2]))
    else:
        main()
