"""Who a case's decisions are logged under."""

import getpass


def analyst_name() -> str:
    """The account on this computer. Tracer has no accounts of its own."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # an account with no name, as in some containers
        return "unknown"
