"""Fetches the decks and textures: `python -m training.art PHOTOS`. It needs no torch."""

from pathlib import Path

import click

from training.art.fetch import fetch


@click.command(help=__doc__)
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--art", type=click.Path(file_okay=False, path_type=Path), default="work/art")
def main(photos: Path, art: Path) -> None:
    fetch(art.resolve(), photos.resolve())


if __name__ == "__main__":
    main()
