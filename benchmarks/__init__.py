"""Measurements, run as `python -m benchmarks.NAME`. Each uses one thread for arithmetic."""

import os

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
