"""The entry point. Start-up is most of a one-off calculation, so it is kept short."""

import gc
import os
import sys


def main() -> None:
    # The work is spread over threads here. BLAS threads on top of those only slow a busy machine.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    gc.set_threshold(200_000)  # imports make many objects and next to no garbage
    # Once glibc has freed one large block, it keeps the memory of later ones for the next batch.
    bytes(24 << 20)
    try:
        from svmloss_cli.cli.group import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except Exception as error:  # Python's own status, 1, would say that a check had failed
        sys.excepthook(type(error), error, error.__traceback__)
        status = 70
    gc.freeze()  # spares the interpreter a last collection as it ends
    sys.exit(status)


if __name__ == "__main__":
    main()
