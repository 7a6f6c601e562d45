"""Where a vehicle goes next, and how long it takes."""
