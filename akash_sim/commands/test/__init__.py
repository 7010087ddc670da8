"""`akash-sim test`: do the examples and properties of a scenario file hold?"""

from . import json, view  # noqa: F401 - for `output` to find
