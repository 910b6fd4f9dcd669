"""`python -m sqlite_outlier` is the command sqlite-outlier."""

import sys

from .command import main

sys.exit(main())
