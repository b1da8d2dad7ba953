"""Work that a camera's frames must not wait for."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Errand(Generic[Result]):
    """One job at a time. With no `helper` it is done at once, so that a file always gives the same."""

    def __init__(self, helper: Executor | None) -> None:
        self._helper = helper
        self._job: Future[Result] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[], Result]) -> None:
        if self._helper:
            self._job = self._helper.submit(work)
        else:
            self._job = Future()
            self._job.set_result(work())

    def collect(self) -> Result | None:
        """The result, once, if it is ready."""
        if self._job is None or not self._job.done():
            return None
        job, self._job = self._job, None
        return job.result()

    def abandon(self) -> None:
        self._job = None
