"""What users would otherwise run. Each peer prints {mode: [p50, p95]} of all timed records, by nearest rank.

Each imports its library itself, so that it pays for no other's start-up.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

Percentiles = dict[str, list[float]]


# For each format: what DuckDB reads, and then the mode, whether a record succeeded, and its time in ms.
TABLE = ("mode", "success", "elapsed_ms")
QUERIES = {
    "harness": ("read_ndjson(?)", *TABLE),
    "jsonl": ("read_ndjson(?)", *TABLE),
    "csv": ("read_csv(?)", *TABLE),
    "parquet": ("read_parquet(?)", *TABLE),
    "k6": ("read_ndjson(?) where metric = 'http_req_duration'", "''", "data.tags.status = '200'", "data.value"),
    "vegeta": ("read_ndjson(?)", "''", "code = 200", "latency / 1e6"),
}


def with_duckdb(path: str, file_format: str) -> Percentiles:
    import duckdb

    source, mode, success, time = QUERIES[file_format]
    query = f"select {mode}, avg(({success})::int), quantile_disc({time}, [0.5, 0.95]) from {source} group by 1"
    return {mode or Path(path).stem: found for mode, _, found in duckdb.execute(query, [path]).fetchall()}


def with_scipy(path: str) -> Percentiles:
    """Also bootstraps each mode's percentiles, and the paired difference of two medians."""
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray
    from scipy.stats import bootstrap

    def percentiles(times: NDArray[np.float64], axis: int = -1) -> NDArray[np.float64]:
        return np.quantile(times, [0.5, 0.95], axis=axis, method="inverted_cdf")

    def difference(a: NDArray[np.float64], b: NDArray[np.float64], axis: int = -1) -> NDArray[np.float64]:
        return np.asarray(np.median(a, axis=axis) - np.median(b, axis=axis))

    def resample(samples: tuple[NDArray[np.float64], ...], statistic: Callable[..., NDArray[np.float64]]) -> None:
        bootstrap(samples, statistic, n_resamples=9999, batch=250, paired=True, method="percentile", rng=1)

    timed = pd.read_json(path, lines=True, precise_float=True).dropna(subset="elapsed_ms")
    times = {str(mode): records["elapsed_ms"].to_numpy(dtype=np.float64) for mode, records in timed.groupby("mode")}
    for of_mode in times.values():
        resample((of_mode,), percentiles)
    pairs = min(len(times["verified"]), len(times["a2a_only"]))
    resample((times["verified"][:pairs], times["a2a_only"][:pairs]), difference)
    return {mode: percentiles(of_mode).tolist() for mode, of_mode in times.items()}


if __name__ == "__main__":
    peer, path, file_format = sys.argv[1:]
    print(json.dumps(with_scipy(path) if peer == "scipy" else with_duckdb(path, file_format)))
