"""Holding Ctrl-C and SIGTERM back until the run can be saved."""

import os
import signal
import sys
import threading
from typing import Any, Self


def scheduler_job() -> str | None:
    """The submitit job that this process is. A requeued job keeps its id."""
    if "SUBMITIT_EXECUTOR" not in os.environ:
        return None
    import submitit

    return str(submitit.JobEnvironment().job_id)


class Interruption:
    """Inside this context, signals are noted. ``obey`` then does what they asked."""

    def __init__(self, advice: str) -> None:
        self.advice = advice
        self.received: list[int] = []
        self._scheduled = scheduler_job() is not None
        numbers = [signal.SIGINT, signal.SIGTERM, *([signal.SIGUSR2] if self._scheduled else [])]
        in_main_thread = threading.current_thread() is threading.main_thread()
        self._before: dict[int, Any] = {
            number: signal.getsignal(number) for number in numbers if in_main_thread
        }

    def __enter__(self) -> Self:
        self.listen()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: Any) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)
        if error is None:
            self.obey()

    def listen(self) -> None:
        for number in self._before:
            signal.signal(number, lambda number, _: self.received.append(number))

    def obey(self) -> None:
        while self.received:
            number = self.received.pop(0)
            if self._scheduled and number != signal.SIGINT:
                self._before[number](number, None)  # submitit's own handlers decide whether to requeue
            else:
                print(f"Stopped by {signal.Signals(number).name}. {self.advice}", file=sys.stderr)
                raise SystemExit(128 + number)
