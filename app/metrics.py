"""What /metrics shows. No label takes its value from a caller, so their number is bounded."""

from prometheus_client import Counter, Gauge, Histogram

REQUESTS = Counter("aligner_requests", "Requests answered", ["method", "route", "status"])
SECONDS = Histogram(
    "aligner_request_seconds",
    "From a request's headers to the end of its reply",
    ["route"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300),
)
ADMITTED = Gauge("aligner_admitted_requests", "Requests that run a model, or wait to", ["lane"])
RUNNING = Gauge("aligner_running_requests", "Requests that run a model", ["lane"])
SENTENCES = Counter("aligner_sentences", "Sentences in the requests that succeeded", ["lane"])
