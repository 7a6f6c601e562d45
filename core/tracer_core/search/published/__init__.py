"""The policies of the TRACER paper: its own, and the baselines it is measured against."""
