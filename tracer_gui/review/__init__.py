"""The Review view: two vehicles side by side, the evidence, and the analyst’s verdict."""
