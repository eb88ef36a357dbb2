"""Chunks of work handed to an executor, with their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

Chunk = TypeVar("Chunk")
Done = TypeVar("Done", covariant=True)


class Future(Protocol[Done]):
    """Python's or Dask's."""

    def result(self) -> Done: ...

    def cancel(self) -> object: ...


def in_order(
    submit: Callable[[Chunk], Future[Done]], chunks: Iterable[Chunk], width: Callable[[], int]
) -> Iterator[Done]:
    """Like `Executor.map`, but reading only a little ahead of what `width` workers can take."""
    pending: deque[Future[Done]] = deque()
    try:
        for chunk in chunks:
            pending.append(submit(chunk))
            while len(pending) > 2 * width():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
