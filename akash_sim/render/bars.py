"""Bars in plain ASCII, which every terminal and log can show."""

FULL, DOUBTFUL, EMPTY = "#", "?", "."


def bar(full: int, total: int, width: int, doubtful: int = 0) -> str:
    """No share above zero is drawn as nothing, and none below the whole as everything."""
    shares = [full, doubtful, total - full - doubtful]
    cells = [max(share > 0, round(width * share / max(1, total))) for share in shares]
    cells[cells.index(max(cells)) if total else -1] += width - sum(cells)
    return "".join(mark * count for mark, count in zip((FULL, DOUBTFUL, EMPTY), cells, strict=True))
