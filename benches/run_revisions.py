"""Counts how often the gate and a range of `report run --rev` are right, in a scratch repository with known changes."""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

STEPS = 2_000_000
PROGRAM = """// commit {number}
int main(void) {{
    volatile unsigned state = 1;
    for (long step = 0; step < {steps}; step++) state = state * 1664525 + 1013904223;
    return 0;
}}
"""
MEASURE = ["--setup", "cc -O1 work.c -o work", "work=./work"]


def git(folder: Path, *arguments: str) -> str:
    command = ["git", "-c", "user.name=scratch", "-c", "user.email=scratch@example.org", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder: Path, number: int, work: float) -> str:
    (folder / "work.c").write_text(PROGRAM.format(number=number, steps=round(STEPS * work)))
    git(folder, "add", "work.c")
    git(folder, "commit", "--quiet", "--message", f"Commit {number}")
    return git(folder, "rev-parse", "--short", "HEAD")


def run(report: Path, folder: Path, arguments: list[str]) -> tuple[int, str]:
    command = [str(report), "run", *arguments, *MEASURE, "-o", "records/"]
    done = subprocess.run(command, cwd=folder, check=False, capture_output=True, text=True)
    return done.returncode, " ".join((done.stderr + done.stdout).split())


def gates(report: Path, folder: Path, work: float, trials: int, max_time: str) -> None:
    base, statuses, rounds = commit(folder, 0, 1.0), Counter[int](), []
    for number in range(1, trials + 1):
        head = commit(folder, number, work)
        options = ["--rev", base, "--rev", head, "--max-regression", "5%", "--max-time", max_time]
        status, said = run(report, folder, options)
        statuses[status] += 1
        rounds += [int(count.replace(",", "")) for count in re.findall(r"after ([\d,]+) rounds", said)]
    print(f"{work - 1:+.0%} of work: exit statuses {dict(statuses)}, after {sorted(rounds)} rounds", flush=True)


def history(report: Path, folder: Path, seed: int, max_time: str) -> bool:
    draw = random.Random(seed)
    factors = dict(zip(sorted(draw.sample(range(1, 41), 2)), draw.choices([1.15, 0.85], k=2), strict=True))
    work, commits = 1.0, []
    for number in range(41):
        work *= factors.get(number, 1.0)
        commits.append(commit(folder, number, work))
    _, said = run(report, folder, ["--rev", f"{commits[0]}..{commits[-1]}", "--max-time", max_time])
    found = re.search(r"the speed changed at (.*?)\.", said)
    named = re.findall(r"\b[0-9a-f]{7,}\b", found[1]) if found else []
    is_right = named == [commits[number] for number in factors]
    print(
        f"range {seed}: {'right' if is_right else 'wrong'}, {len(named)} named. {said.split(' Wrote')[0]}", flush=True
    )
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, default=Path("target/release/report"))
    parser.add_argument("--gates", type=int, default=20, help="commits of each kind")
    parser.add_argument("--ranges", type=int, default=10)
    parser.add_argument("--max-time", default="5m")
    options = parser.parse_args()

    report = options.report.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        git(folder, "init", "--quiet")
        for work in [1.0, 1.2] if options.gates else []:
            gates(report, folder, work, options.gates, options.max_time)
        right = sum(history(report, folder, seed, options.max_time) for seed in range(options.ranges))
        print(f"exactly the two commits were named in {right} of {options.ranges} ranges")


if __name__ == "__main__":
    main()
