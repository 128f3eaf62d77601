"""The `kibitz` command: parse, call the library, print.

Commands import the library inside their bodies, so that `--help` stays instant.
"""
