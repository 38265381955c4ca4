"""One colour for each meaning, from the colour-blind-safe set of Okabe and Ito."""

DATA = "#8A939B"  # observations that belong to no group
INK = "#222222"  # text, variables, and the quantity that a plot is about
GUIDE = "#C9CED3"  # axes through the origin, unit circles, what is discarded
FIRST = "#D55E00"  # the first component
SECOND = "#0072B2"  # the second component
ERROR = "#CC79A7"  # residuals, errors and outliers

# Groups of rows differ in marker too, so that they survive printing in grey.
GROUPS = ("#E69F00", "#56B4E9", "#009E73", "#332288", "#882255", "#999933")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

SIGNED = "PuOr_r"  # colour map for values of either sign, white at zero
AMOUNT = "Greys"  # colour map for images and other non-negative values

# Colours for up to twenty groups, and a colour map for a hue that is a quantity.
MORE_GROUPS = (
    *("#EE6677", "#555555", "#AA66DD", "#774411", "#CC3311", "#1155DD", "#AADD22"),
    *("#000000", "#FFAACC", "#115522", "#EE22BB", "#66DDCC", "#BB9977", "#BBAAFF"),
)
GRADED = "viridis"

# A colour for each component that is drawn.
COMPONENTS = (FIRST, SECOND, INK, GROUPS[2], GROUPS[0], GROUPS[1], *MORE_GROUPS)


def component_colors(shown: list[int]) -> list[str]:
    """The colours of the components at these positions, counted from 0."""
    return [COMPONENTS[m % len(COMPONENTS)] for m in shown]
