from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence.batching import batches, isolating_failures


def test_a_batch_ends_at_its_count_or_its_size():
    found = batches(["aaaa", "b", "c", "d", "eee", "f", "g"], 3, len, 4)
    assert list(found) == [["aaaa"], ["b", "c", "d"], ["eee", "f"], ["g"]]


@given(st.lists(st.integers(0, 3)))
def test_only_the_items_at_fault_fail(numbers):
    found = isolating_failures(lambda some: [6 // n for n in some], numbers)
    expected = [{0: ZeroDivisionError, 1: 6, 2: 3, 3: 2}[n] for n in numbers]
    assert [each if isinstance(each, int) else type(each) for each in found] == expected
