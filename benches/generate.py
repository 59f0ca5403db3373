"""Writes a simulated study in one of several formats, from a fixed seed."""

import argparse
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime, timedelta
from pathlib import Path

KNOWN_MODES = {"mcp_only": 280.0, "a2a_only": 1900.0, "verified": 1950.0}
LIVE = '{"a2a": "https://agent.example.org/a2a", "mcp": "rates-stdio"}'
FIXTURES = '{"a2a": "fixture", "mcp": "fixture"}'
FAILURE_RATE = 0.005
# Of the harness's cases, one in 20 injects a fault, and one is invalid input.
KINDS = ["basic"] * 18 + ["failure", "validation"]
EXPECTED = {"basic": "complete", "failure": "recover_or_explain", "validation": "reject"}
# The points that k6 writes for one request, in its order.
K6_METRICS = ["reqs", "req_duration", "req_blocked", "req_connecting", "req_tls_handshaking"]
K6_METRICS += ["req_sending", "req_waiting", "req_receiving", "req_failed"]
DONE = ".done"


@dataclass(frozen=True)
class Shape:
    format: str = "csv"
    lines: int = 1_000_000
    cases: int = 40
    modes: int = 3
    files: int = 1
    # The rest are columns that a table gains.
    runs: int = 0
    groups: int = 0
    measures: int = 0

    def options(self) -> list[str]:
        return [f"--{name}={value}" for name, value in asdict(self).items()]

    def folder_name(self) -> str:
        return "-".join(str(value) for value in asdict(self).values())


@dataclass(frozen=True)
class Request:
    number: int
    mode: str
    case: int
    elapsed_ms: float
    has_failed: bool
    started: datetime


def requests(shape: Shape, numbers: range, dice: random.Random) -> Iterator[Request]:
    modes = [*KNOWN_MODES.items(), *((f"mode_{n}", 100.0 * n) for n in range(len(KNOWN_MODES), shape.modes))]
    start = datetime(2026, 3, 2, tzinfo=UTC)
    for n in numbers:
        case, (mode, median_ms) = n // shape.modes % shape.cases, modes[n % shape.modes]
        elapsed_ms = median_ms * (0.8 + case * 7 % 11 / 25) * dice.lognormvariate(0, 0.3)
        started = start + timedelta(microseconds=1 + 50_021 * n)
        yield Request(n, mode, case, elapsed_ms, dice.random() < FAILURE_RATE, started)


def listed_case(case: int) -> str:
    kind = KINDS[case % len(KINDS)]
    fault = "a2a_timeout" if kind == "failure" else None
    return json.dumps({"id": f"case-{case:06}", "fault": fault, "expected_behavior": EXPECTED[kind]}) + "\n"


def harness_line(request: Request) -> str:
    kind, mode = KINDS[request.case % len(KINDS)], request.mode
    shared = f'"case_id": "case-{request.case:06}", "category": "{kind}", "mode": "{mode}", "simulated": true, '
    shared += f'"started_at": "{request.started.isoformat()}"'
    if kind == "validation":
        notes = "The request was refused before any leg was called, since its amount is not a positive number."
        return f'{{{shared}, "classification": "validation", "notes": "{notes}", "success": true}}\n'
    is_injected = kind == "failure"
    has_failed = mode != "mcp_only" and (is_injected or request.has_failed)
    is_answered = not has_failed or mode == "verified"
    elapsed = request.elapsed_ms / 10_000 if is_injected else request.elapsed_ms
    agreement = "true" if mode == "verified" and not has_failed else "null"
    failures = '"a2a": "timeout: no reply"' if has_failed else ""
    warnings = '"this quote is unverified"' if has_failed and is_answered else ""
    return (
        f'{{"adapters": {FIXTURES if is_injected else LIVE}, "agreements": [{agreement if is_answered else ""}], '
        f'{shared}, "classification": "{"complete" if is_answered else "adapter_failure"}", "elapsed_ms": {elapsed}, '
        f'"failures": {{{failures}}}, "result_count": {int(is_answered)}, '
        f'"success": {"true" if is_injected or not has_failed else "false"}, "warnings": [{warnings}]}}\n'
    )


def k6_lines(request: Request) -> str:
    url, status = f"https://shop.example.org/items/{request.case}", "503" if request.has_failed else "200"
    tags = {"expected_response": str(not request.has_failed).lower(), "group": "", "method": "GET", "name": url}
    tags |= {"proto": "HTTP/1.1", "scenario": "default", "status": status, "url": url}
    ended = (request.started + timedelta(milliseconds=request.elapsed_ms)).isoformat()
    values = [1, request.elapsed_ms, 0.004, 0, 0, 0.02, request.elapsed_ms * 0.9, 0.07, int(request.has_failed)]
    written = json.dumps(tags, separators=(",", ":"))
    return "".join(
        f'{{"metric":"http_{metric}","type":"Point","data":{{"time":"{ended}","value":{value:.6f},"tags":{written}}}}}\n'
        for metric, value in zip(K6_METRICS, values, strict=True)
    )


def vegeta_line(request: Request) -> str:
    code, error = (503, "503 Service Unavailable") if request.has_failed else (200, "")
    return (
        f'{{"attack":"","seq":{request.number},"code":{code},"timestamp":"{request.started.isoformat()}",'
        f'"latency":{round(request.elapsed_ms * 1e6)},"bytes_out":0,"bytes_in":512,"error":"{error}","body":null,'
        f'"method":"GET","url":"https://shop.example.org/items/{request.case}","headers":null}}\n'
    )


def table_row(request: Request, shape: Shape, dice: random.Random) -> dict[str, str | float | bool]:
    row: dict[str, str | float | bool] = {
        "mode": request.mode,
        "case": f"case-{request.case:02}",
        "elapsed_ms": round(request.elapsed_ms, 3),
        "ttft_ms": round(request.elapsed_ms * dice.uniform(0.1, 0.3), 3),
        "output_tokens": dice.randrange(20, 400),
        "success": not request.has_failed,
        "started_at": request.started.isoformat(),
    }
    if shape.runs:
        row["run"] = f"run-{request.number * shape.runs // shape.lines}"
    if shape.groups:
        row["size"] = 1 + request.number // shape.modes // shape.cases % shape.groups
    return row | {f"step{n}_ms": round(dice.lognormvariate(3, 0.3), 3) for n in range(shape.measures)}


def write_file(stem: Path, shape: Shape, numbers: range, dice: random.Random) -> None:
    tools: dict[str, Callable[[Request], str]] = {"harness": harness_line, "k6": k6_lines, "vegeta": vegeta_line}
    path = stem.with_suffix(".csv" if shape.format in ("csv", "parquet") else ".jsonl")
    with path.open("w") as out:
        for request in requests(shape, numbers, dice):
            if shape.format in tools:
                out.write(tools[shape.format](request))
                continue
            row = table_row(request, shape, dice)
            if shape.format == "jsonl":
                out.write(json.dumps(row) + "\n")
                continue
            if request.number == numbers.start:
                out.write(",".join(row) + "\n")
            out.write(",".join(str(cell).lower() if isinstance(cell, bool) else str(cell) for cell in row.values()))
            out.write("\n")
    if shape.format == "parquet":
        import polars as pl

        pl.read_csv(path).write_parquet(stem.with_suffix(".parquet"))
        path.unlink()


def write_study(folder: Path, shape: Shape) -> None:
    dice = random.Random(1)
    folder.mkdir(parents=True, exist_ok=True)
    per_file = shape.lines // shape.files // (len(K6_METRICS) if shape.format == "k6" else 1)
    for file in range(shape.files):
        write_file(folder / f"records-{file:04}", shape, range(file * per_file, (file + 1) * per_file), dice)
    if shape.format == "harness":
        (folder / "cases.jsonl").write_text("".join(listed_case(case) for case in range(shape.cases)))
    (folder / "report.toml").write_text("simulated = true\n" + ('by = "size"\n' if shape.groups else ""))
    # Last, so that its presence shows that the study is whole.
    (folder / DONE).touch()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for field in fields(Shape):
        parser.add_argument(f"--{field.name}", type=type(field.default), default=field.default)
    arguments = vars(parser.parse_args())
    write_study(arguments.pop("folder"), Shape(**arguments))
