"""What an agent runs for each hook. People's settings name this file and its two arguments, so they must stay.

It is run by its path with `-I -S`, so that nothing in the repository or the environment is imported.
"""

import site
import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    try:
        sys.path.append(str(Path(__file__).parents[3]))  # Before any other wellworn, and also in a user's own site.
        site.main()
        import_module("wellworn.__main__").start_quickly()
        import_module("wellworn.cli.hook_run").run_hook(Path(sys.argv[1]), Path(sys.argv[2]))
    except Exception:
        sys.exit(0)  # Nothing here is worth disturbing a session for.
