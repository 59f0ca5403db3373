// Invented records whose counts are known from how they are made.

/** Spreads evenly over 0 to 1, the same way every time. @type {(place: number) => number} */
const noise = (place) => (((place * place) % 9973) * 0.618034) % 1;

/** 5,000 records of a verifying harness. 3 disagree, 166 fail, and all of those are in the mode `verified`. */
export const mostlyHealthy = Array.from({ length: 5000 }, (_, place) => {
  const [mode, turn] = [place % 2 ? "verified" : "mcp_only", Math.floor(place / 2)];
  const fails = mode === "verified" && turn % 15 === 14;
  const disagrees = mode === "verified" && [301, 1501, 2401].includes(turn);
  return {
    case_id: `c${turn}`,
    mode,
    category: "basic",
    classification: fails ? "adapter_failure" : "complete",
    success: !fails,
    adapters: { mcp: "rates-stdio", a2a: "https://agent.example.org" },
    result_count: fails ? 0 : 1,
    agreements: fails ? [] : [mode === "verified" ? !disagrees : null],
    failures: fails ? { mcp: "timeout: no reply" } : {},
    warnings: [],
    elapsed_ms: 100 + 50 * noise(place),
  };
});

/** 5,040 records of 12 modes whose 60-character names differ only at the end: 35 a run, mode and concurrency. */
export const longNames = Array.from({ length: 5040 }, (_, place) => {
  const [variant, concurrency, run] = [place % 12, [1, 4, 16, 64][Math.floor(place / 12) % 4], Math.floor(place / 1680)];
  const fails = variant === 11 && Math.floor(place / 48) % 5 === 0;
  return {
    run: `night-${run + 1}`,
    mode: `inference-server-with-speculative-decoding-and-kv-cache-v${101 + variant}`,
    concurrency,
    started_at: new Date(Date.UTC(2026, 2, 1 + run, 0, 0, place)).toISOString(),
    elapsed_ms: (200 + 30 * variant) * (1 + concurrency / 16) * (1 + 0.3 * noise(place)),
    correct: fails ? null : noise(place + 7) < 0.6 + variant / 36,
    error: fails ? "HTTP 503" : null,
  };
});
