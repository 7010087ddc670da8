"""`akash-sim market`: of many orders and providers, who bids on what?"""

from . import json, view  # noqa: F401 - for `output` to find
