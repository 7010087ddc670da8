"""`akash-sim bid`: would this provider bid, at what price, and if not, why?"""

from . import json, view  # noqa: F401 - for `output` to find
