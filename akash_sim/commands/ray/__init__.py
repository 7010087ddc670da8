"""`akash-sim ray`: why does a demand on a Ray cluster stay pending? Ray is not needed."""

from . import json, view  # noqa: F401 - for `output` to find
