"""The TRACER paper's five experiments, and the targets that `belief` is held to."""
