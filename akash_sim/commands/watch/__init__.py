"""`akash-sim watch`: is this provider still earning, minute by minute?"""

from . import json, view  # noqa: F401 - for `output` to find
