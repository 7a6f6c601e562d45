"""The detector and the embedder, on CUDA or the CPU. Arrays in, arrays out."""
