"""Counts the winners that `report run` and hyperfine name for a command against itself, and against more work."""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

# The 97.5th percentile of Student's t is close to this from 58 degrees of freedom on.
T_95 = 2.0


def compared(report: str, records: Path) -> str:
    """What `report` says of `b` against `a`."""
    command = [report, "compare", "b", "a", str(records), "--json"]
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return str(next(it["verdict"] for it in answer["runs"][0]["comparisons"] if it["stat"] == "p50"))


def in_rounds(report: str, commands: tuple[str, str], limit: str, output: Path) -> tuple[str, int]:
    """The verdict of a run that stops at the default precision or at `limit`, and how many rounds it took."""
    named = [f"{name}={command}" for name, command in zip("ab", commands, strict=True)]
    options = ["--warmup", "2", "--max-time", limit, "-o", str(output)]
    subprocess.run([report, "run", *named, *options], check=True, capture_output=True)
    return compared(report, output), json.loads(output.read_text().splitlines()[-1])["round"]


def in_blocks(command: str, runs: int, output: Path) -> tuple[bool, bool]:
    """Whether hyperfine's two blocks differ by Welch's t at 95%, and by more than the ± that it prints."""
    options = ["-N", "--warmup", "2", "--runs", str(runs), "--export-json", str(output), "-n", "a", "-n", "b"]
    subprocess.run(["hyperfine", *options, command, command], check=True, capture_output=True)
    fast, slow = sorted(json.loads(output.read_text())["results"], key=lambda result: result["mean"])
    error = math.hypot(fast["stddev"], slow["stddev"]) / math.sqrt(runs)
    ratio = slow["mean"] / fast["mean"]
    spread = ratio * math.hypot(fast["stddev"] / fast["mean"], slow["stddev"] / slow["mean"])
    return slow["mean"] - fast["mean"] > T_95 * error, ratio - spread > 1


def gzip_of(size: int, folder: Path) -> str:
    path = folder / f"{size}.txt"
    path.write_text("".join(random.Random(1).choices("abcdefgh \n", k=size)))
    return f"gzip -c {path}"


def against_itself(report: str, trials: int, folder: Path) -> None:
    command = gzip_of(50_000, folder)
    winners: Counter[str] = Counter()
    lengths = []
    for trial in range(trials):
        verdict, rounds = in_rounds(report, (command, command), "2s", folder / f"same-{trial}.jsonl")
        lengths.append(rounds)
        winners["report run"] += verdict in ("faster", "slower")
        blocks = folder / f"blocks-{trial}.json"
        by_t, by_spread = in_blocks(command, max(rounds, 30), blocks)
        winners["hyperfine, by Welch's t at 95%"] += by_t
        winners["hyperfine, by its own ±"] += by_spread
        winners["hyperfine, read by report compare"] += compared(report, blocks) in ("faster", "slower")
    print(f"Against itself, in {min(lengths)} to {max(lengths)} rounds (median {statistics.median(lengths):.0f}):")
    for method, count in winners.items():
        print(f"  {method}: a winner in {count} of {trials}", flush=True)


def against_more_work(report: str, trials: int, folder: Path) -> None:
    commands = gzip_of(200_000, folder), gzip_of(210_000, folder)
    runs = [in_rounds(report, commands, "20s", folder / f"more-{trial}.jsonl") for trial in range(trials)]
    print(f"With 5% more input, in a median of {statistics.median(rounds for _, rounds in runs):.0f} rounds:")
    for verdict, count in Counter(verdict for verdict, _ in runs).items():
        print(f"  {verdict} in {count} of {trials}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", default="target/release/report")
    parser.add_argument("--trials", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        against_itself(options.report, options.trials, Path(folder))
        against_more_work(options.report, max(options.trials // 10, 1), Path(folder))


if __name__ == "__main__":
    main()
