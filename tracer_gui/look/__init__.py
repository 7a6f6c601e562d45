"""Colours, icons and the small parts that every screen is made of."""
