"""FUZZ_SCALE=20 makes the fuzzers and the random games hunt twenty times as long."""

import os


def scaled(examples):
    return examples * int(os.environ.get("FUZZ_SCALE", "1"))
