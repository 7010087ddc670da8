"""`akash-sim attributes`: which attributes should this hardware advertise?"""

from . import view  # noqa: F401 - for `output` to find
