"""Brings the bundled translations up to date with the catalogue: `python -m training.translations`.

It lists the sentences that are still to be translated.
"""

from cardref.storage.translations import BUNDLED, bring_up_to_date, read_translation, untranslated


def main() -> None:
    for path in sorted(BUNDLED.glob("*.po")):
        bring_up_to_date(path, path)
        for key in untranslated(read_translation(path)):
            print(f"{path.name}: {key}")


if __name__ == "__main__":
    main()
