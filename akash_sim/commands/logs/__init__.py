"""`akash-sim logs`: what became of each order in a log, and why?"""

from . import json, view  # noqa: F401 - for `output` to find
