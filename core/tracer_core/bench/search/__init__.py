"""Search policies measured on ground truth, and the TRACER paper's experiments."""
