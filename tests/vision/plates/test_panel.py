"""The panel behind lettering, for whatever outline the finder comes up with."""

import numpy as np
import pytest

from tracer_core.vision.plates.lines import Line
from tracer_core.vision.plates.panel import panel_behind


@pytest.mark.parametrize("width", [3, 13, 14.4, 20])
def test_an_outline_taller_than_it_is_wide_has_no_panel_on_bare_bodywork(width):
    bodywork = np.full((120, 160, 3), 90, np.uint8)
    assert panel_behind(bodywork, Line(80, 60, width, 36, 0, 0.9)).enclosure == 0
