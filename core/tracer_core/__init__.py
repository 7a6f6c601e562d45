"""Everything in Tracer that needs no window."""

import os

# NumPy's matrices here are small, and its idle threads spin on the cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
