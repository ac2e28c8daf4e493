"""`python -m c64` is the same as `bump64`."""

import sys

from c64.cli import main

sys.exit(main())
