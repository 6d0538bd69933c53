"""How near our F must be to Osborne's."""

RATES = (0, 25, 50, 75)

# At each of RATES. The baseline's figures are means of ten seeds.
TOLERANCES = {
    "baseline": (0.005, 0.15, 0.15, 0.15),
    "mbl": (0.1, 1.2, 1.2, 4),
    "maxent": (0.3, 2, 2, 7),
    "tnt": (1.5, 3, 3, 5.5),
    "vote-maxent": (0.3, 4.5, 4.5, 7),
    "vote-mbl": (0.3, 2.5, 2.5, 3.5),
}


def tolerance(parser, rate):
    return TOLERANCES[parser][RATES.index(rate)]
