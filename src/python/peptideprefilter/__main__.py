"""The command `peptideprefilter`, which the library shares with the TOPP tool."""

import os
import signal
import sys

from . import _chemistry, _core


def main() -> int:
    # As in the tool, these end the process at once. No output has a name before it is whole.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _chemistry.load()
    return _core.run_command([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
