"""A camera network: its cameras, links, clocks, recordings and history."""
