"""The entry point of `tracer`."""

import sys

from tracer_core.model.errors import TracerError


def main() -> None:
    # A spawned worker imports this module again, and has no use for the commands.
    from tracer_core.cli.app import app

    try:
        app()
    except TracerError as error:
        sys.exit(f"Error: {error}")
