import sys
from subprocess import CalledProcessError

from .figures import record
from .launch import launch, launch_cases
from .options import UsageError, parse
from .pages import write_pages
from .report import render


def main() -> int:
    request, options = parse(sys.argv[1:])
    try:
        if request.record is not None:
            record(request.record, options)
        if request.record is not None or request.pages:
            write_pages()
        else:
            results = launch_cases(request.cases, options) if request.cases else launch(options)
            print(render(results, request.format), flush=True)
    except (UsageError, CalledProcessError, OSError, ModuleNotFoundError, MemoryError) as error:
        print(f"bench/peers/run: {error}", file=sys.stderr)
        return 2
    return 0


sys.exit(main())
