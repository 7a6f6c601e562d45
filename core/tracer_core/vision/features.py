"""The layout of a vehicle's features: three pooled stages of the network, then its colours."""

import math

CROP_PX = 160
BANDS = 3
STAGE_CHANNELS = (40, 112, 960)
COLOUR_BINS = (12, 10, 10)  # lightness, green to red, blue to yellow
COLOUR_SIZE = math.prod(COLOUR_BINS)
BLOCK_SIZES = (*(BANDS * channels for channels in STAGE_CHANNELS), COLOUR_SIZE)
FEATURE_SIZE = sum(BLOCK_SIZES)
