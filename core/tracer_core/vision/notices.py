"""What the user must be told while the models carry on, from whichever thread they run in."""

import sys
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """`device` is where the models run from now on."""

    text: str
    device: str


listeners: list[Callable[[Notice], object]] = []


def tell(notice: Notice) -> None:
    """With nobody listening, it goes to standard error."""
    for listener in tuple(listeners):
        listener(notice)
    if not listeners:
        print(notice.text, file=sys.stderr)
