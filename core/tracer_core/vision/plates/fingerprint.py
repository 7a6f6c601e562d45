"""A plate's picture as a vector, for comparing plates that cannot be read.

PVSS trains a siamese network for this. The speller has already learned what shapes matter, so
its response along the plate serves: which characters each part resembles, however faintly.
"""

from collections.abc import Sequence

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.plates import FINGERPRINT_SIZE, fingerprint_of
from tracer_core.vision.plates.spelling import Spelling

_PARTS = 7
_BLUR = 0.6  # of a part: allows for a character lost or gained


def fingerprint(spellings: Sequence[Spelling]) -> bytes:
    vector = np.sqrt(sum((_response(spelling.shapes) for spelling in spellings), np.zeros(1)))
    vector = (vector - vector.mean()).ravel()
    return fingerprint_of(np.pad(vector, (0, FINGERPRINT_SIZE - len(vector))))


def _response(shapes: Floats) -> Floats:
    """Places count characters and not pixels, which margins and perspective would shift."""
    inked = shapes[:, 1:]
    begun = np.maximum(np.diff(inked, axis=0, prepend=0), 0)
    amounts = begun.sum(axis=1)
    places = (amounts.cumsum() - amounts / 2) / max(amounts.sum(), 1e-6) * _PARTS
    weights = np.exp(-0.5 * ((places - np.arange(0.5, _PARTS)[:, None]) / _BLUR) ** 2)
    response: Floats = weights @ begun
    return response
