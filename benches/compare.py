"""Times `report build` and its peers as whole processes, checks that they agree, and prints Markdown tables."""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
MILLION = 1_000_000
# scipy takes a minute for 100,000 records, which is timed well enough in one go.
SLOW_SECONDS = 20


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    output: str


def run(command: list[str | Path]) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Timing(time.perf_counter() - start, usage.ru_maxrss * bytes_per_unit / 1e6, output)


@dataclass(frozen=True)
class Bench:
    report: Path
    work: Path
    rounds: int

    def study(self, records: int, cases: int = 40, files: int = 1, modes: int = 3) -> Path:
        """Generated in a process of its own, since a child's peak memory starts at its parent's."""
        shape = [str(size) for size in (records, cases, files, modes)]
        folder = self.work / "-".join(shape)
        if not (folder / "cases.jsonl").exists():
            run([sys.executable, HERE / "generate.py", folder, *shape])
        return folder

    def build(self, study: Path) -> Timing:
        shutil.rmtree(self.work / "out", ignore_errors=True)
        return run([self.report, "build", study, "-o", self.work / "out"])

    def race(self, study: Path, records: Path, peers: list[str]) -> dict[str, Timing]:
        """The median of several rounds, in which the contestants take turns. The first build warms the file cache."""
        self.build(study)
        timings: dict[str, list[Timing]] = {name: [] for name in ["report", *peers]}
        for _ in range(self.rounds):
            timings["report"].append(self.build(study))
            for peer in peers:
                if not any(timing.seconds > SLOW_SECONDS for timing in timings[peer]):
                    timings[peer].append(run([sys.executable, HERE / "peers.py", peer, records]))
        for peer in peers:
            self.check_agreement(peer, records.stem, timings[peer][0].output)
        return {
            name: Timing(statistics.median(t.seconds for t in runs), max(t.megabytes for t in runs), "")
            for name, runs in timings.items()
        }

    def check_agreement(self, peer: str, run_name: str, output: str) -> None:
        summary = json.loads((self.work / "out" / "summary.json").read_text())
        (cells,) = (run["cells"] for run in summary["runs"] if run["name"] == run_name)
        ours = {c["mode"]: [c["latency"][p]["value"] for p in ("p50", "p95")] for c in cells if c["class"] == "all"}
        theirs = json.loads(output)
        pairs = [pair for mode in ours for pair in zip(ours[mode], theirs[mode], strict=True)]
        if ours.keys() != theirs.keys() or not all(math.isclose(a, b, rel_tol=1e-12) for a, b in pairs):
            sys.exit(f"{peer} disagrees on {run_name}: {theirs} against {ours}")

    def page_megabytes(self) -> float:
        return (self.work / "out" / "index.html").stat().st_size / 1e6


def against_peers(bench: Bench, small_run: Path, small_study: Path) -> None:
    million, tenth = bench.study(MILLION), bench.study(MILLION // 10)
    print("| records | program | time | peak memory | its time over report's |\n|---|---|--:|--:|--:|")
    for label, study, records, peers in [
        ("1,000,000", million, million / "run-000.jsonl", ["duckdb", "duckdb-tuned", "polars"]),
        ("100,000", tenth, tenth / "run-000.jsonl", ["scipy"]),
        (f"{small_study.name}, the peer on one run", small_study, small_run, ["scipy"]),
    ]:
        timings = bench.race(study, records, peers)
        for name, timing in timings.items():
            ratio = timing.seconds / timings["report"].seconds
            print(
                f"| {label} | {name} | {timing.seconds:.3f} s | {timing.megabytes:.0f} MB | {ratio:.2f} |", flush=True
            )


def at_scale(bench: Bench) -> None:
    print("\n| study | time | peak memory | time over plain | memory over plain | page |\n|---|--:|--:|--:|--:|--:|")
    plain = None
    for label, study in [
        ("1,000,000 records, plain", bench.study(MILLION)),
        ("10,000,000 records", bench.study(10 * MILLION)),
        ("1,000,000 of 100,000 cases", bench.study(MILLION, cases=100_000)),
        ("1,000,000 in 100 files", bench.study(MILLION, files=100)),
        ("1,000,000 in 20 modes", bench.study(MILLION, modes=20)),
    ]:
        timing = bench.race(study, study, [])["report"]
        plain = plain or timing
        ratios = f"{timing.seconds / plain.seconds:.2f} | {timing.megabytes / plain.megabytes:.2f}"
        page = f"{bench.page_megabytes():.2f} MB"
        print(f"| {label} | {timing.seconds:.2f} s | {timing.megabytes:.0f} MB | {ratios} | {page} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, required=True, help="the binary to time")
    parser.add_argument("--work", type=Path, required=True, help="a folder for about 5 GB of generated records")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument(
        "--small-run",
        type=Path,
        default=HERE.parent / "data" / "local" / "warm.jsonl",
        help="harness records of a small study, whose folder is two levels up",
    )
    args = parser.parse_args()
    bench = Bench(args.report, args.work, args.rounds)
    print(f"Simulated records, but for a --small-run of your own. Cores: {os.cpu_count()}.\n")
    against_peers(bench, args.small_run, args.small_run.resolve().parents[1])
    at_scale(bench)


if __name__ == "__main__":
    main()
