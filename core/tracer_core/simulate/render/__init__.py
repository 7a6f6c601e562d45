"""A small software renderer: scenery drawn once per camera, and vehicles laid over it."""
