"""A reader for each format that another program writes."""

import lazy_loader

# A reader is imported once a file of its kind is met.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
