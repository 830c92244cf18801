from polyscreen.errors import InvalidPolymer
def polymerize(monomer, partner=None):
    raise InvalidPolymer("not yet")
