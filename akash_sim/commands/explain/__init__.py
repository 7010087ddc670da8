"""`akash-sim explain`: what does a finding mean?"""

from . import view  # noqa: F401 - for `output` to find
