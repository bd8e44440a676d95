import pytest

from stealth_odds.words import percent, points


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "0%"), (1, "100%"), (1e-100, "<0.01%"), (1 - 1e-9, ">99.99%"), (0.42571, "42.57%")],
)
def test_only_the_sure_is_shown_as_sure(chance, text):
    assert percent(chance) == text


def test_a_small_change_is_not_shown_as_none():
    assert [points(0), points(-1e-6), points(4.756)] == ["0", "down <0.01", "+4.76"]
