"""`akash-sim inventory`: what does the provider believe it has?"""

from . import json, view  # noqa: F401 - for `output` to find
