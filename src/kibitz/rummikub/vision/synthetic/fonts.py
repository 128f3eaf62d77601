"""The typefaces of the drawn scenes, by file name. docs/photos.md lists their packages."""

from pathlib import Path

from kibitz.core.errors import KibitzError

TRAINED = """
    allerta_medium AveriaSansGWF-Bold AveriaSerifGWF-Bold B612-Bold BebasNeue-Bold BebasNeue-Regular
    C059-Bold C059-Roman Cabin-Bold Cabin-Regular Carlito-Bold ComicNeue-Bold Comfortaa-Bold
    DejaVuSans DejaVuSans-Bold DejaVuSerif-Bold Dosis-Bold Dosis-Medium GilliusADF-Bold
    GilliusADF-Regular Inter-Black Inter-Bold Inter-Regular Lato-Black Lato-Bold Lato-Regular
    LeagueSpartan-Bold LeagueSpartan-Medium LiberationSans-Bold LiberationSans-BoldItalic
    LiberationSans-Regular LiberationSansNarrow-Bold LiberationSerif-Bold LobsterTwo-Bold
    NationalPark-Heavy NimbusRoman-Bold NimbusSans-Bold NimbusSans-Regular NimbusSansNarrow-Bold
    OldStandard-Bold OpenSans-Bold OpenSans-CondBold OpenSans-ExtraBold OSP-DIN P052-Bold Play-Bold
    Quicksand-Bold RG2014C RG2014E RobotoSlab-Bold routed-gothic URWBookman-Demi URWGothic-Book
    URWGothic-Demi YanoneKaffeesatz-Bold B612Mono-Bold Carlito-Regular DejaVuSansMono-Bold
    Dosis-ExtraBold GilliusADF-BoldCond InterDisplay-SemiBold LeagueSpartan-Black
    LiberationMono-Bold NimbusMonoPS-Bold NimbusSansNarrow-Regular Quicksand-Medium RG2014B RG2014D
    RobotoSlab-Regular routed-gothic-narrow
"""
# No member of these families is trained on.
HELD_OUT = """
    Andika-Bold Caladea-Bold ClearSans-Bold ClearSans-Regular Karla-ExtraBold Manrope-Bold PTF75F
    PTN77F PTS75F Sora-Bold Tuffy_Bold UniversalisADFStd-BoldCond
"""


def find_fonts(names: str, folder: Path) -> list[Path]:
    found = {path.stem: path for path in sorted(folder.rglob("*.[ot]tf"))}
    if missing := [name for name in names.split() if name not in found]:
        raise KibitzError(
            f"{folder} lacks {len(missing)} of the fonts, such as {missing[0]}; "
            "docs/photos.md lists the packages that hold them"
        )
    return [found[name] for name in names.split()]
