"""The VIC-II video chip (PAL), exact to the raster line."""
