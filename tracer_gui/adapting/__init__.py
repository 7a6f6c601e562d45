"""Adapting appearance to a site."""
