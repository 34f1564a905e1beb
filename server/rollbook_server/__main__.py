"""Where the `rollbook` command starts."""

import gc


def main() -> None:
    # A batch of commands makes a few thousand objects that die with it, in no cycle, and the
    # collector need not see those. If it waited for many more, its pauses would stall every table.
    gc.set_threshold(5_000, 2, 500)
    from rollbook_server.cli.main import main as run

    gc.freeze()
    run()


if __name__ == "__main__":
    main()
