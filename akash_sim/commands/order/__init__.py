"""`akash-sim order`: which orders and attribute keys does this SDL make?"""

from . import view  # noqa: F401 - for `output` to find
