import sys

from .launch import launch
from .options import UsageError, parse
from .page import update_page
from .report import RENDERERS


def main() -> int:
    request = parse(sys.argv[1:])
    try:
        if request.page:
            update_page(request.page, request.options)
        else:
            print(RENDERERS[request.format](launch(request.options)), flush=True)
    except (UsageError, OSError, ModuleNotFoundError, MemoryError) as error:
        print(f"bench/peers/run: {error}", file=sys.stderr)
        return 2
    return 0


sys.exit(main())
