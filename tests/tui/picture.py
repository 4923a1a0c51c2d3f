#!/usr/bin/python3
"""Renders the output of `tmux capture-pane -e -N -p` as a picture. Needs Pillow and the DejaVu fonts."""

import argparse
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

WIDTH, HEIGHT, MARGIN = 9, 18, 8
INK, PAPER = (215, 218, 224), (16, 18, 24)
BASIC = [(0, 0, 0), (205, 49, 49), (13, 188, 121), (229, 229, 16), (36, 114, 200), (188, 63, 188), (17, 168, 205), INK]
# Terminals draw these themselves, so that they join up: left, top, right and bottom, as parts of a cell.
BLOCKS = {glyph: (0, 1 - (index + 1) / 8, 1, 1) for index, glyph in enumerate("▁▂▃▄▅▆▇█")} | {"▀": (0, 0, 1, 0.5)}
BRAILLE, DOTS = 0x2800, [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def xterm_colour(number: int) -> Colour:
    if number < 16:
        return BASIC[number % 8]
    if number >= 232:
        grey = 8 + 10 * (number - 232)
        return grey, grey, grey
    red, green, blue = (step and 55 + 40 * step for step in ((number - 16) // size % 6 for size in (36, 6, 1)))
    return red, green, blue


class Style:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.colours = {3: INK, 4: PAPER}
        self.bold = self.reverse = False

    def apply(self, codes: Iterator[int]) -> None:
        for code in codes:
            layer, choice = divmod(code, 10)
            if code == 0:
                self.reset()
            elif code in (1, 22):
                self.bold = code == 1
            elif code in (7, 27):
                self.reverse = code == 7
            elif layer in self.colours and choice == 8:
                next(codes)
                self.colours[layer] = xterm_colour(next(codes))
            elif layer in self.colours:
                self.colours[layer] = BASIC[choice] if choice < 8 else {3: INK, 4: PAPER}[layer]


def cells(capture: str) -> Iterator[tuple[int, int, str, Colour, Colour, bool]]:
    style = Style()
    for row, line in enumerate(capture.splitlines()):
        column = 0
        for codes, glyph in re.findall(r"\x1b\[([\d;]*)m|([^\x0e\x0f])", line):
            if not glyph:
                style.apply(int(code or 0) for code in codes.split(";"))
                continue
            ink, paper = (style.colours[layer] for layer in ((4, 3) if style.reverse else (3, 4)))
            yield column, row, glyph, ink, paper, style.bold
            column += 2 if unicodedata.east_asian_width(glyph) in "WF" else 1


def render(capture: str, scale: int) -> Image.Image:
    grid = list(cells(capture))
    width, height, margin = WIDTH * scale, HEIGHT * scale, MARGIN * scale
    columns, rows = (max(cell[axis] for cell in grid) + 1 for axis in (0, 1))
    image = Image.new("RGB", (columns * width + 2 * margin, rows * height + 2 * margin), PAPER)
    draw = ImageDraw.Draw(image)
    fonts = [ImageFont.truetype(name, 15 * scale) for name in ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf")]
    for column, row, glyph, ink, paper, bold in grid:
        x, y = margin + column * width, margin + row * height
        draw.rectangle((x, y, x + width - 1, y + height - 1), paper)
        if glyph in BLOCKS:
            left, top, right, bottom = BLOCKS[glyph]
            draw.rectangle((x + left * width, y + top * height, x + right * width - 1, y + bottom * height - 1), ink)
        elif BRAILLE <= ord(glyph) < BRAILLE + 256:
            for bit, (across, down) in enumerate(DOTS):
                if ord(glyph) >> bit & 1:
                    dot_x, dot_y = x + (across + 0.25) * width / 2, y + (down + 0.25) * height / 4
                    draw.ellipse((dot_x, dot_y, dot_x + width / 4, dot_y + width / 4), ink)
        else:
            draw.text((x, y), glyph, ink, fonts[bold])
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--scale", type=int, default=1)
    options = parser.parse_args()
    picture = render(options.capture.read_text(encoding="utf-8"), options.scale)
    picture.save(options.picture, optimize=True)


if __name__ == "__main__":
    main()
