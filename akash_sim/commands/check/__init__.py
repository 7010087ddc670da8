"""`akash-sim check`: is this provider ready to earn?"""

from . import json, view  # noqa: F401 - for `output` to find
