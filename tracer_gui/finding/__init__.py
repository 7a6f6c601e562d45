"""Finding a vehicle from a photo or a plate."""
