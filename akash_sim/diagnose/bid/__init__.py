"""Findings about one order at one provider: why it gets no bid, or may not."""

import lazy_loader

# A decline imports only the diagnoses of its own reasons.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
