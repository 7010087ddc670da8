"""Would an Akash provider bid on this SDL, at what price, and if not, why?

The public library is the names in `__init__.pyi`. Everything in the submodules may change.
"""

import lazy_loader

# Each name is imported on first use, so that a command loads only what it runs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
