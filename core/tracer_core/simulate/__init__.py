"""Generated towns: traffic, and video of it."""
