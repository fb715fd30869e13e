import signal
import sys

import pytest

from qraq.cli.train import main


def launched(*arguments):
    """Run train.py in this process. Gives the message that it exits with, if any."""
    handler = signal.getsignal(signal.SIGTERM)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["train.py", *map(str, arguments)])
        try:
            return main()
        except SystemExit as stop:
            return stop.code
        finally:
            signal.signal(signal.SIGTERM, handler)
