"""The `ishara-train` program."""

from ishara.cli.group import Program

main = Program(
    __name__, ("fit", "evaluate", "compare"), name="ishara-train", help="Make and measure Ishara's packs."
)
