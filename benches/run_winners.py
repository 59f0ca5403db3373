"""Counts the winners that `report run` and hyperfine name when a command is set against itself, or against more work."""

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


def in_rounds(report: str, commands: tuple[str, str], stop: list[str], output: Path) -> str:
    named = [f"{name}={command}" for name, command in zip("ab", commands, strict=True)]
    subprocess.run([report, "run", *named, "--warmup", "2", *stop, "-o", str(output)], check=True, capture_output=True)
    return compared(report, output)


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


def against_itself(report: str, command: str, trials: int, rounds: int, folder: Path) -> None:
    winners: Counter[str] = Counter()
    for trial in range(trials):
        verdict = in_rounds(report, (command, command), ["--rounds", str(rounds)], folder / f"same-{trial}.jsonl")
        winners["report run"] += verdict in ("faster", "slower")
        blocks = folder / f"blocks-{trial}.json"
        by_t, by_spread = in_blocks(command, rounds, blocks)
        winners["hyperfine, by Welch's t at 95%"] += by_t
        winners["hyperfine, by its own ±"] += by_spread
        winners["hyperfine, read by report compare"] += compared(report, blocks) in ("faster", "slower")
    for method, count in winners.items():
        print(f"against itself, {rounds} rounds, {method}: a winner in {count} of {trials}", flush=True)


def to_precision(report: str, title: str, commands: tuple[str, str], trials: int, limit: str, folder: Path) -> None:
    files = [folder / f"{title}-{trial}.jsonl" for trial in range(trials)]
    verdicts = Counter(in_rounds(report, commands, ["--max-time", limit], file) for file in files)
    rounds = statistics.median(json.loads(file.read_text().splitlines()[-1])["round"] for file in files)
    print(f"{title}, to the default precision or {limit}: {dict(verdicts)}, after a median of {rounds:.0f} rounds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", default="target/release/report")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--bytes", type=int, default=100_000, help="how much gzip compresses")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command, more = gzip_of(options.bytes, folder), gzip_of(options.bytes * 105 // 100, folder)
        against_itself(options.report, command, options.trials, options.rounds, folder)
        to_precision(options.report, "against itself", (command, command), options.trials, "3s", folder)
        to_precision(options.report, "5% more input", (command, more), max(options.trials // 5, 1), "20s", folder)


if __name__ == "__main__":
    main()
