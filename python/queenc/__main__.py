"""The `queenc` command."""

import shutil
import signal
import sys
import sysconfig
from pathlib import Path

from . import _core


def main() -> None:
    """Hands the process over to the command line."""
    # `compare` and MiniZinc start the command again. Under `python -m` it has to be looked for.
    script = Path(sys.argv[0])
    installed = shutil.which("queenc", path=sysconfig.get_path("scripts")) if script.suffix == ".py" else None
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.main(Path(installed or script).absolute(), ["queenc", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
