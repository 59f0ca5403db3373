"""Writes a simulated study of harness records, about 350 bytes each, from a fixed seed."""

import argparse
import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

KNOWN_MODES = {"mcp_only": 280.0, "a2a_only": 1900.0, "verified": 1950.0}
LIVE = '{"a2a": "https://agent.example.org/a2a", "mcp": "rates-stdio"}'
FIXTURES = '{"a2a": "fixture", "mcp": "fixture"}'
FAILURE_RATE = 0.005
# One case in 20 injects a fault, and one is invalid input.
KINDS = ["basic"] * 18 + ["failure", "validation"]
EXPECTED = {"basic": "complete", "failure": "recover_or_explain", "validation": "reject"}


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    slowness: float

    def listed(self) -> str:
        fault = "a2a_timeout" if self.kind == "failure" else None
        return json.dumps({"id": self.name, "fault": fault, "expected_behavior": EXPECTED[self.kind]}) + "\n"


def record(case: Case, mode: str, median_ms: float, started: datetime, dice: random.Random) -> str:
    shared = f'"case_id": "{case.name}", "category": "{case.kind}", "mode": "{mode}", "simulated": true, '
    shared += f'"started_at": "{started.isoformat()}"'
    if case.kind == "validation":
        notes = "The request was refused before any leg was called, since its amount is not a positive number."
        return f'{{{shared}, "classification": "validation", "notes": "{notes}", "success": true}}\n'
    is_injected = case.kind == "failure"
    has_failed = mode != "mcp_only" and (is_injected or dice.random() < FAILURE_RATE)
    is_answered = not has_failed or mode == "verified"
    elapsed = (0.05 if is_injected else median_ms * case.slowness) * dice.lognormvariate(0, 0.3)
    agreement = "true" if mode == "verified" and not has_failed else "null"
    failures = '"a2a": "timeout: no reply"' if has_failed else ""
    warnings = '"this quote is unverified"' if has_failed and is_answered else ""
    return (
        f'{{"adapters": {FIXTURES if is_injected else LIVE}, "agreements": [{agreement if is_answered else ""}], '
        f'{shared}, "classification": "{"complete" if is_answered else "adapter_failure"}", "elapsed_ms": {elapsed}, '
        f'"failures": {{{failures}}}, "result_count": {int(is_answered)}, '
        f'"success": {"true" if is_injected or not has_failed else "false"}, "warnings": [{warnings}]}}\n'
    )


def write_study(folder: Path, records: int, case_count: int, files: int, mode_count: int) -> None:
    dice = random.Random(1)
    cases = [Case(f"case-{n:06}", KINDS[n % len(KINDS)], dice.lognormvariate(0, 0.2)) for n in range(case_count)]
    modes = [*KNOWN_MODES.items(), *((f"mode_{n}", 100.0 * n) for n in range(len(KNOWN_MODES), mode_count))]
    folder.mkdir(parents=True, exist_ok=True)
    start, per_file = datetime(2026, 3, 2, tzinfo=UTC), records // files
    for file in range(files):
        with (folder / f"run-{file:03}.jsonl").open("w") as out:
            for n in range(per_file):
                case, (mode, median_ms) = cases[n // len(modes) % len(cases)], modes[n % len(modes)]
                out.write(record(case, mode, median_ms, start + timedelta(microseconds=1 + 50_021 * n), dice))
    # Last, so that its presence shows that the study is whole.
    (folder / "cases.jsonl").write_text("".join(case.listed() for case in cases))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name in ["records", "cases", "files", "modes"]:
        parser.add_argument(name, type=int)
    args = parser.parse_args()
    write_study(args.folder, args.records, args.cases, args.files, args.modes)
