import sys

from fairshot.shell.cli import main

if __name__ == "__main__":
    sys.exit(main())
