"""What users would otherwise run. Each peer prints {mode: [p50, p95]} of all timed records, by nearest rank.

Each imports its library itself, so that it pays for no other's start-up.
"""

import json
import sys
from collections.abc import Callable

Percentiles = dict[str, list[float]]


def with_duckdb(path: str, columns: str = "") -> Percentiles:
    import duckdb

    source = f"read_ndjson(?{columns})"
    query = f"select mode, avg(success::int), quantile_disc(elapsed_ms, [0.5, 0.95]) from {source} group by mode"
    return {mode: percentiles for mode, _, percentiles in duckdb.execute(query, [path]).fetchall()}


def with_tuned_duckdb(path: str) -> Percentiles:
    """Naming the columns spares it the detection of a schema, which is its fastest way."""
    return with_duckdb(path, ", columns = {mode: 'varchar', success: 'boolean', elapsed_ms: 'double'}")


def with_polars(path: str) -> Percentiles:
    import polars as pl

    records = pl.scan_ndjson(path, schema={"mode": pl.String, "success": pl.Boolean, "elapsed_ms": pl.Float64})
    percentiles = [pl.col("elapsed_ms").quantile(p, "equiprobable").alias(str(p)) for p in (0.5, 0.95)]
    rows = records.group_by("mode").agg(pl.col("success").mean(), *percentiles).collect().rows()
    return {mode: [p50, p95] for mode, _, p50, p95 in rows}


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
    peers: dict[str, Callable[[str], Percentiles]] = {
        "duckdb": with_duckdb,
        "duckdb-tuned": with_tuned_duckdb,
        "polars": with_polars,
        "scipy": with_scipy,
    }
    print(json.dumps(peers[sys.argv[1]](sys.argv[2])))
