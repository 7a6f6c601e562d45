"""The layout of a vehicle's features: three pooled stages of the network, then its colours."""

import math

CROP_PX = 160
BANDS = 3
STAGE_CHANNELS = (40, 112, 960)
COLOUR_BINS = (6, 8, 8)  # lightness, green to red, blue to yellow
BLOCK_SIZES = (*(BANDS * n for n in STAGE_CHANNELS), BANDS * math.prod(COLOUR_BINS))
FEATURE_SIZE = sum(BLOCK_SIZES)
