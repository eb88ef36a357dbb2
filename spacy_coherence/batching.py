"""Work done many items at a time, where one bad item costs no other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def batches(
    items: Iterable[Item], most_items: int, size_of: Callable[[Item], int], full_size: int
) -> Iterator[list[Item]]:
    """Lazily and in order. A batch ends at `most_items`, or once its sizes reach `full_size`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) >= most_items or size >= full_size:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def isolating_failures(
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item]
) -> list[Result | Exception]:
    """Each item's result, or what it raised. A batch that fails is tried again in halves."""
    try:
        return list(work(items))
    except Exception as error:
        if len(items) <= 1:
            return [error] * len(items)
    middle = len(items) // 2
    return isolating_failures(work, items[:middle]) + isolating_failures(work, items[middle:])
