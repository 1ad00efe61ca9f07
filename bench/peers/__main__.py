import os
import sys

from .options import UsageError, environment, parse
from .report import RENDERERS


def main() -> int:
    options = parse(sys.argv[1:])
    os.environ.update(environment(options))
    try:
        from .race import race  # only now: NumPy reads the environment as it loads

        results = race(options)
        print(RENDERERS[options.format].render(results), flush=True)
        if options.save:
            for suffix, render in RENDERERS.values():
                with open(f"{options.save}{suffix}", "w", encoding="utf-8") as file:
                    print(render(results), file=file)
    except (UsageError, OSError, ModuleNotFoundError, MemoryError) as error:
        print(f"bench/peers/run: {error}", file=sys.stderr)
        return 2
    return 0


sys.exit(main())
