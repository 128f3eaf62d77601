"""The `kibitz` command, which is also `python -m kibitz`."""


def start() -> None:
    try:  # Ctrl-C may come while the command line is still being imported
        from kibitz.cli.main import main

        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    start()
