"""The difference between two versions of a file, safe to show."""

import difflib
import re

from akash_sim.source.secrets import masked_text
from akash_sim.source.text import Source


def unified_diff(before: Source, after: Source) -> str:
    """With no lines of context, since those may hold secrets that have nothing to do with it."""
    padding = ["\n"] * (before.starts_at[0] - 1)  # the lines above a part of a paste
    old, new = (padding + re.findall(r".*\n|.+", masked_text(each)) for each in (before, after))
    lines = difflib.unified_diff(old, new, before.name, after.name, n=0)
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)
