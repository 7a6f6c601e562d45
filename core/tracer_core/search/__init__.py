"""Policies that follow a vehicle, and the evidence they weigh."""
