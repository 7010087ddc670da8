"""`akash-sim diff`: does a change of configuration alter any decision?"""

from . import json, view  # noqa: F401 - for `output` to find
