import signal
import sys

import pytest

from qraq.cli import train


def launched(*arguments, main=train.main):
    """Run train.py, or another ``main``, in this process. Gives the message that it exits with, if any."""
    handler = signal.getsignal(signal.SIGTERM)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["train.py", *map(str, arguments)])
        try:
            return main()
        except SystemExit as stop:
            return stop.code
        finally:
            signal.signal(signal.SIGTERM, handler)
