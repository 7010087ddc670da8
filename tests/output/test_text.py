"""What the text writer draws."""

from hypothesis import given
from hypothesis import strategies as st

from akash_sim.output.document import Bar
from akash_sim.output.text import write_text


@given(st.lists(st.integers(0, 10**6), min_size=3, max_size=3))
def test_a_bar_has_its_width_and_shows_every_share(shares):
    drawn = write_text((Bar(shares[0], sum(shares), 10, doubtful=shares[1]),)).strip()
    assert len(drawn) == 10
    assert [mark in drawn for mark in "#?"] == [share > 0 for share in shares[:2]]
    assert ("." in drawn) == (shares[2] > 0 or not any(shares))
