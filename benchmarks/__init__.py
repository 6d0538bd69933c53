"""Speed, memory and quality, measured beside peers. Run them all with ``make benchmarks``."""
