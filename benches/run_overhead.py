"""Sets the time that `report run` records for `true` beside that of `hyperfine -N`, taking turns."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

WARMUP = 20


def by_report(report: str, runs: int, output: Path) -> list[float]:
    command = [report, "run", "true=true", "--warmup", str(WARMUP), "--rounds", str(runs), "-o", str(output)]
    subprocess.run(command, check=True, capture_output=True)
    records = map(json.loads, output.read_text().splitlines())
    return [record["elapsed_ms"] for record in records if not record["warmup"]]


def by_hyperfine(runs: int, output: Path) -> list[float]:
    command = ["hyperfine", "-N", "--warmup", str(WARMUP), "--runs", str(runs), "--export-json", str(output), "true"]
    subprocess.run(command, check=True, capture_output=True)
    return [seconds * 1000 for seconds in json.loads(output.read_text())["results"][0]["times"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", default="target/release/report")
    parser.add_argument("--turns", type=int, default=40)
    parser.add_argument("--runs", type=int, default=300, help="of each tool in each turn")
    options = parser.parse_args()

    medians: dict[str, list[float]] = {"report": [], "hyperfine": []}
    order = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        for turn in range(options.turns):
            for tool in order.sample(sorted(medians), 2):
                output = Path(folder, f"{tool}-{turn}.jsonl")
                if tool == "report":
                    times = by_report(options.report, options.runs, output)
                else:
                    times = by_hyperfine(options.runs, output)
                medians[tool].append(statistics.median(times))

    for tool, values in medians.items():
        print(f"{tool}: p50 {statistics.median(values) * 1000:.0f} µs")
    ratios = [ours / theirs - 1 for ours, theirs in zip(medians["report"], medians["hyperfine"], strict=True)]
    low, middle, high = statistics.quantiles(ratios, n=4)
    print(f"report against hyperfine, turn by turn: {middle:+.1%} (quartiles {low:+.1%} and {high:+.1%})")


if __name__ == "__main__":
    main()
