"""How large a frame may be. Apart from the decoder, so that tables can use it without FFmpeg."""

MAX_SIDE_PX = 8192
