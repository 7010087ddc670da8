"""Orders that nobody has written: described as values, and then written as SDLs."""
