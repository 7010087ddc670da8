"""HTTP timeouts, which today's client takes with a unit and beyond a minute."""

import pytest

from akash_sim import InputError
from build import order, sdl


@pytest.mark.parametrize(
    ("timeout", "today", "in_2023"),
    [
        ("60000", True, True),
        ("0", True, True),
        ("60001", True, False),
        ('"60000"', True, False),
        ("90s", True, False),
        ("1193h", True, False),
        ("1194h", False, False),
        ("1.5s", False, False),
        ("1m30s", False, False),
        ("1d", False, False),
        ("1.5", False, True),
    ],
)
def test_a_timeout(timeout, today, in_2023):
    text = sdl().replace(
        "- port: 80", f"- port: 80\n      http_options: {{read_timeout: {timeout}}}"
    )

    def is_accepted(client):
        try:
            return bool(order(text, client_version=client))
        except InputError:
            return False

    assert (is_accepted("today"), is_accepted("0.26.1")) == (today, in_2023)
