"""`python -m classifier` is the `classifier` command."""

import os
import sys

if __name__ == "__main__":
    # Python looks in the working directory first, where a models.py would hide our package.
    if not sys.flags.safe_path:
        del sys.path[0]
    sys.path.append(os.path.dirname(os.path.dirname(__file__)))

    from classifier.cli import main

    main(prog_name="classifier")
