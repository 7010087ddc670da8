"""`akash-sim order`: which orders and attribute keys does this SDL make?"""

from . import json, view  # noqa: F401 - for `output` to find
