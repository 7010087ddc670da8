"""`akash-sim price`: what will this order cost, and how do my prices stand against the market?"""

from . import json, view  # noqa: F401 - for `output` to find
